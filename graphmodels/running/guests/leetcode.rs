
// Calls a solution as LeetCode does, on one line of input such as `grid = [[0,1]], k = 1`.
//
// This file is a template, in which a dollar sign begins a placeholder. It is appended to the
// solution. Each argument is `text.field()`, whose type Rust infers from the solution's parameter.
mod leetcode_harness {
    use std::collections::VecDeque;

    /// The characters of the input that are not parsed yet.
    pub struct Text {
        rest: VecDeque<char>,
    }

    impl Text {
        pub fn new(line: &str) -> Self {
            Text {
                rest: line.chars().collect(),
            }
        }

        /// Parses the value of the next `name = value`.
        pub fn field<T: Parse>(&mut self) -> T {
            self.take_while(|c| c != '=');
            self.rest.drain(.."= ".len());
            T::parse(self)
        }

        fn peek(&self) -> Option<char> {
            self.rest.front().copied()
        }

        fn take_one(&mut self) -> Option<char> {
            self.rest.pop_front()
        }

        fn take_while(&mut self, accepts: impl Fn(char) -> bool) -> String {
            let length = self.rest.iter().take_while(|&&c| accepts(c)).count();
            self.rest.drain(..length).collect()
        }
    }

    /// A type that can be parsed from the JSON value at the start of the text.
    pub trait Parse {
        fn parse(text: &mut Text) -> Self;
    }

    impl Parse for i64 {
        fn parse(text: &mut Text) -> Self {
            let digits = text.take_while(|c| c == '-' || c.is_ascii_digit());
            digits.parse().unwrap()
        }
    }

    impl Parse for i32 {
        fn parse(text: &mut Text) -> Self {
            i64::parse(text) as i32
        }
    }

    impl Parse for String {
        fn parse(text: &mut Text) -> Self {
            text.take_one(); // The opening quote.
            let content = text.take_while(|c| c != '"');
            text.take_one(); // The closing quote.
            content
        }
    }

    /// JSON has no characters, so one is written as a string.
    impl Parse for char {
        fn parse(text: &mut Text) -> Self {
            String::parse(text).chars().next().unwrap()
        }
    }

    impl<T: Parse> Parse for Vec<T> {
        fn parse(text: &mut Text) -> Self {
            let mut items = Vec::new();
            // Before each item stands "[" or ",", and after the last stands "]".
            while text.take_one() != Some(']') {
                let is_empty_list = text.peek() == Some(']');
                if !is_empty_list {
                    items.push(T::parse(text));
                }
            }
            items
        }
    }
}

fn main() {
    let mut line = String::new();
    std::io::stdin().read_line(&mut line).unwrap();
    let mut text = leetcode_harness::Text::new(&line);
    // A plain println! would be the solution's, which we have sent to stderr.
    std::println!("{}", Solution::$function($arguments));
}
