// Converts between JSON and the types of the student's function.
//
// This file comes before the student's source, so that their macros do not change it. It includes
// few headers, because each one takes names, such as `map`, that the student may use for globals.
#pragma GCC system_header

#include <cstdio>
#include <cstdlib>
#include <string>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

namespace minejudge {

#define MINEJUDGE_TRAIT(NAME, EXPRESSION)                         \
    template <class T, class = void> constexpr bool NAME = false; \
    template <class T> constexpr bool NAME<T, std::void_t<decltype(EXPRESSION)>> = true;
MINEJUDGE_TRAIT(is_optional, std::declval<T &>().emplace() = std::declval<T &>().value())
MINEJUDGE_TRAIT(can_append, std::declval<T &>().push_back(std::declval<typename T::value_type>()))
MINEJUDGE_TRAIT(is_range, std::declval<const T &>().begin())
MINEJUDGE_TRAIT(is_tuple, std::tuple_size<T>::value)

template <class T> constexpr bool is_string = std::is_same_v<T, std::string>;

template <class T> std::string type_name() {
    if constexpr (is_string<T>) {
        return "string";
    } else if constexpr (can_append<T>) {
        return "vector<" + type_name<typename T::value_type>() + ">";
    } else {
        std::string name = __PRETTY_FUNCTION__;
        name.erase(0, name.find("T = ") + 4);
        return name.substr(0, name.find_first_of(";]"));
    }
}

// The call cannot be made, or its value cannot be written. `line` is the result line.
struct Refusal {
    std::string line;
};

// An argument does not fit the type of its parameter.
struct Misfit {};

// Reads one argument, which is valid JSON without white space.
class ArgumentReader {
    const char *at;

    bool skip(const char *expected) {
        const char *end = at;
        while (*expected && *end == *expected) ++end, ++expected;
        if (!*expected) at = end;
        return !*expected;
    }

    static void require(bool fits) {
        if (!fits) throw Misfit{};
    }

    std::string string() {
        require(skip("\""));
        std::string value;
        for (char c; (c = *at++) != '"'; value += c) {
            if (c != '\\') continue;
            c = *at++;
            if (c != 'u') {
                c = "\"\\\b\f\n\r\t"[std::string("\"\\bfnrt").find(c)];
            } else {
                // minejudge writes only control characters in this way.
                c = static_cast<char>(std::strtol(std::string(at, 4).c_str(), nullptr, 16));
                at += 4;
            }
        }
        return value;
    }

    template <class T> T integer() {
        const int sign = skip("-") ? -1 : 1;
        T value = 0;
        do {
            require(*at >= '0' && *at <= '9' && !__builtin_mul_overflow(value, 10, &value) &&
                    !__builtin_add_overflow(value, sign * (*at++ - '0'), &value));
        } while (*at && *at != ',' && *at != ']');
        return value;
    }

  public:
    explicit ArgumentReader(const std::string &text) : at(text.c_str()) {}

    template <class T> void read(T &value) {
        if constexpr (std::is_same_v<T, bool>) {
            value = skip("true");
            require(value || skip("false"));
        } else if constexpr (std::is_same_v<T, char>) {
            const std::string text = string();
            require(text.size() == 1);
            value = text[0];
        } else if constexpr (std::is_integral_v<T>) {
            value = integer<T>();
        } else if constexpr (std::is_floating_point_v<T>) {
            char *end;
            value = sizeof(T) > sizeof(double) ? std::strtold(at, &end) : std::strtod(at, &end);
            require(std::exchange(at, end) != end);
        } else if constexpr (is_string<T>) {
            value = string();
        } else if constexpr (is_optional<T>) {
            if (!skip("null")) read(value.emplace());
        } else if constexpr (can_append<T>) {
            for (require(skip("[")); !skip("]"); skip(",")) {
                typename T::value_type item{};
                read(item);
                value.push_back(std::move(item));
            }
        } else if constexpr (is_tuple<T>) {
            require(skip("["));
            std::apply([this](auto &...items) { ((this->read(items), this->skip(",")), ...); }, value);
            require(skip("]"));
        } else {
            throw Refusal{"type " + type_name<T>()};
        }
    }
};

inline void write_string(const std::string &text, std::string &out) {
    out += '"';
    for (const unsigned char c : text) {
        char escaped[8];
        if (c >= ' ' && c != '"' && c != '\\') out += static_cast<char>(c);
        else out.append(escaped, std::snprintf(escaped, sizeof escaped, "\\u%04x", c));
    }
    out += '"';
}

// Writes the fewest digits that give the same number when they are read again.
template <class T> void write_float(T value, std::string &out) {
    char text[64];
    for (int digits = sizeof(T) < sizeof(double) ? 6 : 15; digits <= 17; ++digits) {
        std::snprintf(text, sizeof text, "%.*g", digits, static_cast<double>(value));
        if (static_cast<T>(std::strtod(text, nullptr)) == value) break;
    }
    const std::string number = text;
    if (number.find('n') != number.npos) throw Refusal{"unsupported `" + number + "`"};
    out += number.find_first_of(".e") == number.npos ? number + ".0" : number;
}

template <class T> void write_integer(T value, std::string &out) {
    char text[48], *start = text + sizeof text;
    if (value < 0) out += '-';
    do *--start = static_cast<char>('0' + std::abs(static_cast<int>(value % 10)));
    while (value /= 10);
    out.append(start, text + sizeof text);
}

template <class T> void write(const T &value, std::string &out) {
    const auto write_item = [&out](const auto &item) {
        if (out.back() != '[') out += ',';
        minejudge::write(item, out);
    };
    if constexpr (std::is_same_v<T, bool>) {
        out += value ? "true" : "false";
    } else if constexpr (std::is_same_v<T, char>) {
        write_string(std::string(1, value), out);
    } else if constexpr (std::is_integral_v<T>) {
        write_integer(value, out);
    } else if constexpr (std::is_floating_point_v<T>) {
        write_float(value, out);
    } else if constexpr (std::is_same_v<T, char *> || std::is_same_v<T, const char *>) {
        value ? write_string(value, out) : void(out += "null");
    } else if constexpr (std::is_constructible_v<std::string, const T &>) {
        write_string(std::string(value), out);
    } else if constexpr (is_optional<T>) {
        value ? minejudge::write(*value, out) : void(out += "null");
    } else if constexpr (is_range<T>) {
        out += '[';
        for (const auto &item : value) write_item(item);
        out += ']';
    } else if constexpr (is_tuple<T>) {
        out += '[';
        std::apply([&](const auto &...items) { (write_item(items), ...); }, value);
        out += ']';
    } else {
        throw Refusal{"unsupported a value of the type `" + type_name<T>() + "`"};
    }
}

}  // namespace minejudge
