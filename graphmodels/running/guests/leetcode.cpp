
// Calls a solution as LeetCode does, on one line of input such as `grid = [[0,1]], k = 1`.
//
// This file is a template, in which a dollar sign begins a placeholder. It is appended to the
// solution, so it first undoes leetcode.hpp's macro and the common `#define int long long`.
#undef main
#undef int
// tracebacks.py knows our frames by this file name.
#line 1 "leetcode-harness"

// The site reports no leaks. A small quarantine keeps the memory near to what the program holds.
extern "C" const char *__asan_default_options() {
    return "detect_leaks=0:quarantine_size_mb=16:print_legend=0:malloc_context_size=2:"
           "stack_trace_format='    #%n %S in %f'";
}

namespace leetcode {

// Returns the next character of the input, and leaves it there.
int peek() {
    return ungetc(getchar(), stdin);
}

// Each parse() reads one JSON value: a number, a string, or an array of any of the three.
template <class T>
void parse(T &number) {
    long long value;
    scanf("%lld", &value);
    number = value;
}

void parse(string &text) {
    getchar();  // Skip the opening quote.
    for (int c = getchar(); c != '"'; c = getchar()) {
        text += c;
    }
}

template <class T>
void parse(vector<T> &items) {
    getchar();  // Skip the "[".
    if (peek() == ']') {
        getchar();
        return;
    }
    do {
        items.emplace_back();
        parse(items.back());
    } while (getchar() == ',');
}

// Returns the value of the next `name = value` in the input.
template <class T>
T parsed() {
    T value{};
    scanf("%*[^=]= ");  // Skip the name and the "= ".
    parse(value);
    return value;
}

// Returns the line to print: what the solution's method returns for the input.
string answer() {
    $declarations
    ostringstream text;
    text << boolalpha << (new Solution)->$method($arguments) << '\n';
    return text.str();
}

}  // namespace leetcode

int main() {
    // The site judges only what is returned, so what the solution prints goes to stderr.
    int real_stdout = dup(STDOUT_FILENO);
    dup2(STDERR_FILENO, STDOUT_FILENO);

    string answer = leetcode::answer();
    if (write(real_stdout, answer.data(), answer.size()) < 0) {
        return EXIT_FAILURE;
    }
    return EXIT_SUCCESS;
}
