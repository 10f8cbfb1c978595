// Calls the student's function. `mod.rs` describes the input and the result file.
#pragma GCC system_header
#if __cplusplus < 201703L
#error "a function is judged as C++17 or later; remove the flag for an older standard"
#endif

#include "json.hpp"

namespace minejudge {

template <class... A> struct Parameters {};
template <std::size_t N> using Count = std::integral_constant<std::size_t, N>;
constexpr std::size_t MAX_OVERLOADED_PARAMETERS = 8;

// `parameters_of(Count<N>, &f)` has the parameter types of the overload of `f` with N parameters.
// With N = 0, it has those of a function that is not overloaded, however many they are.
#define MINEJUDGE_PARAMETERS_OF(N, TEMPLATE, ...)                                                   \
    template <class R, TEMPLATE> Parameters<__VA_ARGS__> parameters_of(Count<N>, R (*)(__VA_ARGS__)); \
    template <class R, class S, TEMPLATE>                                                           \
    Parameters<__VA_ARGS__> parameters_of(Count<N>, R (S::*)(__VA_ARGS__));                         \
    template <class R, class S, TEMPLATE>                                                           \
    Parameters<__VA_ARGS__> parameters_of(Count<N>, R (S::*)(__VA_ARGS__) const);
#define MINEJUDGE_TYPES \
    class A, class B = A, class C = A, class D = A, class E = A, class F = A, class G = A, class H = A
MINEJUDGE_PARAMETERS_OF(0, class... A, A...)
MINEJUDGE_PARAMETERS_OF(1, MINEJUDGE_TYPES, A)
MINEJUDGE_PARAMETERS_OF(2, MINEJUDGE_TYPES, A, B)
MINEJUDGE_PARAMETERS_OF(3, MINEJUDGE_TYPES, A, B, C)
MINEJUDGE_PARAMETERS_OF(4, MINEJUDGE_TYPES, A, B, C, D)
MINEJUDGE_PARAMETERS_OF(5, MINEJUDGE_TYPES, A, B, C, D, E)
MINEJUDGE_PARAMETERS_OF(6, MINEJUDGE_TYPES, A, B, C, D, E, F)
MINEJUDGE_PARAMETERS_OF(7, MINEJUDGE_TYPES, A, B, C, D, E, F, G)
MINEJUDGE_PARAMETERS_OF(8, MINEJUDGE_TYPES, A, B, C, D, E, F, G, H)

inline std::vector<std::string> lines;
inline std::FILE *result;
// The numbers of arguments that the function takes, each after a space.
inline std::string counts;

[[noreturn]] inline void finish(const std::string &line) {
    std::fwrite(line.data(), 1, line.size(), result);
    std::fputc('\n', result);
    std::fclose(result);
    std::exit(0);
}

// The object is static, because a class may have arrays that are too large for the stack.
template <class T> T &minejudge_object() {
    static T object{};
    return object;
}

template <class A> using Passed = std::conditional_t<std::is_rvalue_reference_v<A>, A, std::decay_t<A> &>;

template <class T> void read_argument(std::size_t index, T &value) {
    try {
        ArgumentReader(lines[index]).read(value);
    } catch (const Misfit &) {
        finish("misfit " + std::to_string(index) + " " + type_name<T>());
    } catch (const Refusal &refusal) {
        finish(refusal.line);
    }
    std::string().swap(lines[index]);
}

template <class T> [[noreturn]] void finish_with(std::string line, const T &value) {
    try {
        minejudge::write(value, line);
    } catch (const Refusal &refusal) {
        finish(refusal.line);
    }
    finish(line);
}

// Calls the function and ends the program, if the case has as many arguments as there are `A`.
template <class Call, class... A, std::size_t... I>
void try_call(Call call, Parameters<A...>, std::index_sequence<I...>) {
    if constexpr (std::is_invocable_v<Call, Passed<A>...>) {
        counts += " " + std::to_string(sizeof...(A));
        if (lines.size() != sizeof...(A)) return;
        if constexpr (!(std::is_default_constructible_v<std::decay_t<A>> && ...)) {
            finish("uncallable the type of a parameter has no default constructor");
        } else {
            std::tuple<std::decay_t<A>...> arguments;
            (read_argument(I, std::get<I>(arguments)), ...);
            const auto invoke = [&]() -> decltype(auto) {
                return call(static_cast<Passed<A>>(std::get<I>(arguments))...);
            };
            if constexpr (!std::is_void_v<std::invoke_result_t<Call, Passed<A>...>>) {
                finish_with("returned ", invoke());
            } else {
                invoke();
                if constexpr (sizeof...(A) > 0) finish_with("argument ", std::get<0>(arguments));
                finish("nothing null");
            }
        }
    }
}

template <class Call, class... A, std::size_t... I>
void try_first_parameters(Call call, Parameters<A...>, std::index_sequence<I...> indices) {
    try_call(call, Parameters<std::tuple_element_t<I, std::tuple<A...>>...>{}, indices);
}

// Tries all the parameters, or else each shorter list, since the last ones may have default values.
template <class Call, class... A, std::size_t... K>
void try_overload(Call call, Parameters<A...> all, std::index_sequence<K...> indices, bool uses_defaults) {
    if (!uses_defaults) return try_call(call, all, indices);
    (try_first_parameters(call, all, std::make_index_sequence<K>{}), ...);
}

template <class... A> std::index_sequence_for<A...> indices_of(Parameters<A...>) { return {}; }

template <class Find, class Call, std::size_t... N> void try_overloads(std::index_sequence<N...>) {
    const auto try_count = [](auto count, bool uses_defaults) {
        if constexpr (std::is_invocable_v<Find, decltype(count)>) {
            const std::invoke_result_t<Find, decltype(count)> all{};
            try_overload(Call{}, all, indices_of(all), uses_defaults);
        }
    };
    (try_count(Count<N>{}, false), ...);
    (try_count(Count<N>{}, true), ...);
    finish(!counts.empty() ? "takes" + counts
                           : "uncallable it must be public, must not be a template, and must "
                             "differ from its overloads in the number of parameters");
}

template <class Find, class Call> void minejudge_run() {
    try_overloads<Find, Call>(std::make_index_sequence<MAX_OVERLOADED_PARAMETERS + 1>{});
}

}  // namespace minejudge

// FUNCTION is the function's qualified name, and CALLEE is the expression that calls it. They may
// refer to OWNER as `minejudge_owner`, so that a private method is no compile error in this file.
// The student's macros are in effect where this is used, so every name starts with `minejudge`.
#define MINEJUDGE_CALL(OWNER, FUNCTION, CALLEE)                                                   \
    struct minejudge_find {                                                                       \
        template <class minejudge_count, class minejudge_owner = OWNER>                           \
        auto operator()(minejudge_count)                                                          \
            -> decltype(minejudge::parameters_of(minejudge_count{}, &FUNCTION));                  \
    };                                                                                            \
    struct minejudge_call {                                                                       \
        template <class minejudge_owner = OWNER, class... minejudge_types>                        \
        auto operator()(minejudge_types &&...minejudge_all) const                                 \
            -> decltype(CALLEE(static_cast<minejudge_types &&>(minejudge_all)...)) {              \
            return CALLEE(static_cast<minejudge_types &&>(minejudge_all)...);                     \
        }                                                                                         \
    };                                                                                            \
    void minejudge_start() { minejudge::minejudge_run<minejudge_find, minejudge_call>(); }

void minejudge_start();

int main() {
    std::string line;
    char buffer[1 << 16];
    while (std::fgets(buffer, sizeof buffer, stdin)) {
        if ((line += buffer).back() != '\n') continue;
        line.pop_back();
        minejudge::lines.push_back(std::exchange(line, {}));
    }
    minejudge::result = std::fopen("@RESULT@", "w");
    if (!minejudge::result) return std::perror("@RESULT@"), 1;
    minejudge_start();
}
