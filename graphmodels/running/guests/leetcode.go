// Calls a solution as LeetCode does. The site judges only what is returned.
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
	out := leetcodeOS.Stdout
	leetcodeOS.Stdout = leetcodeOS.Stderr
	function := leetcodeReflect.ValueOf($method)
	var values []leetcodeReflect.Value
	for i, field := range leetcodeStrings.SplitN(string(text), ", ", $count) {
		value := leetcodeReflect.New(function.Type().In(i))
		spelled := leetcodeStrings.SplitN(field, " = ", 2)[1]
		if err := leetcodeJSON.Unmarshal([]byte(spelled), value.Interface()); err != nil {
			panic(err)
		}
		values = append(values, value.Elem())
	}
	leetcodeFmt.Fprintln(out, function.Call(values)[0].Interface())
}
