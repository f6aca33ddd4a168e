// Calls a solution as LeetCode does, on one line of input such as `grid = [[0,1]], k = 1`.
//
// This file is a template, in which a dollar sign begins a placeholder. It shares its package with
// the solution, so its names begin with "leetcode" in order not to clash with the solution's.
package main

import (
	leetcodeJSON "encoding/json"
	leetcodeFmt "fmt"
	leetcodeIO "io"
	leetcodeOS "os"
	leetcodeReflect "reflect"
	leetcodeStrings "strings"
)

func main() {
	text, _ := leetcodeIO.ReadAll(leetcodeOS.Stdin)

	// The site judges only what is returned, so what the solution prints goes to stderr.
	realStdout := leetcodeOS.Stdout
	leetcodeOS.Stdout = leetcodeOS.Stderr

	function := leetcodeReflect.ValueOf($method)
	arguments := leetcodeArguments(string(text), function.Type())
	answer := function.Call(arguments)[0]
	leetcodeFmt.Fprintln(realStdout, answer.Interface())
}

// leetcodeArguments parses each value in the text as the type of the function's parameter.
func leetcodeArguments(text string, signature leetcodeReflect.Type) []leetcodeReflect.Value {
	var arguments []leetcodeReflect.Value
	// A comma inside a value has no space after it.
	for position, field := range leetcodeStrings.SplitN(text, ", ", $count) {
		valueText := leetcodeStrings.SplitN(field, " = ", 2)[1]
		pointer := leetcodeReflect.New(signature.In(position))
		if err := leetcodeJSON.Unmarshal([]byte(valueText), pointer.Interface()); err != nil {
			panic(err)
		}
		arguments = append(arguments, pointer.Elem())
	}
	return arguments
}
