// In the student's package, a class of theirs such as `Number` would hide the one of `java.lang`.
package minejudge;

import java.io.BufferedReader;
import java.io.FileOutputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.GenericArrayType;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.WildcardType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedList;
import java.util.List;
import java.util.TreeMap;

/**
 * Calls the student's method. `mod.rs` describes the input and the result file.
 *
 * <p>A successful call uses no lambda and no `+` on strings, because each adds tens of milliseconds
 * to the start of the JVM.
 */
public final class MinejudgeCall {
    private static final String CLASS = "@CLASS@";
    private static final String NAME = "@NAME@";
    private static final int MAX_DEPTH = 100;

    /** The call cannot be made, or its value cannot be written. The message is the result line. */
    private static final class Refusal extends Exception {
        Refusal(String line) {
            super(line);
        }
    }

    /** Reads one argument, which is valid JSON without white space, as the type of its parameter. */
    private static final class ArgumentReader {
        private final String text;
        private int at;

        ArgumentReader(String text) {
            this.text = text;
        }

        private boolean skip(String expected) {
            boolean isThere = text.startsWith(expected, at);
            at += isThere ? expected.length() : 0;
            return isThere;
        }

        private static void require(boolean fits) {
            if (!fits) throw new IllegalArgumentException();
        }

        private String number() {
            int start = at;
            while (at < text.length() && ",]".indexOf(text.charAt(at)) < 0) at++;
            return text.substring(start, at);
        }

        private String string() {
            require(skip("\""));
            StringBuilder value = new StringBuilder();
            for (char c; (c = text.charAt(at++)) != '"'; value.append(c)) {
                if (c != '\\') continue;
                c = text.charAt(at++);
                if (c == 'u') c = (char) Integer.parseInt(text.substring(at, at += 4), 16);
                else c = "\"\\\b\f\n\r\t".charAt("\"\\bfnrt".indexOf(c));
            }
            return value.toString();
        }

        private List<Object> list(Type itemType, List<Object> items) throws Refusal {
            require(skip("["));
            for (; !skip("]"); skip(",")) items.add(read(itemType));
            return items;
        }

        private Object array(Type itemType) throws Refusal {
            if (itemType == char.class && text.charAt(at) == '"') return string().toCharArray();
            List<Object> items = list(itemType, new ArrayList<Object>());
            Object array = Array.newInstance(classOf(itemType), items.size());
            for (int i = 0; i < items.size(); i++) Array.set(array, i, items.get(i));
            return array;
        }

        /** Reads a value for a parameter of the type `Object`. */
        private Object anyValue() throws Refusal {
            char first = text.charAt(at);
            if (first == '[') return read(List.class);
            if (first == '"') return string();
            if (first == 't' || first == 'f') return read(Boolean.class);
            BigDecimal number = new BigDecimal(number());
            if (number.scale() != 0) return number.doubleValue();
            int bits = number.toBigInteger().bitLength();
            if (bits < 32) return number.intValue();
            return bits < 64 ? (Object) number.longValue() : number.toBigInteger();
        }

        Object read(Type type) throws Refusal {
            Class<?> c = classOf(type);
            if (!c.isPrimitive() && skip("null")) return null;
            if (c == int.class || c == Integer.class) return Integer.valueOf(number());
            if (c == long.class || c == Long.class) return Long.valueOf(number());
            if (c == short.class || c == Short.class) return Short.valueOf(number());
            if (c == byte.class || c == Byte.class) return Byte.valueOf(number());
            if (c == double.class || c == Double.class) return Double.valueOf(number());
            if (c == float.class || c == Float.class) return Float.valueOf(number());
            if (c == BigInteger.class) return new BigInteger(number());
            if (c == BigDecimal.class) return new BigDecimal(number());
            if (c == String.class || c == CharSequence.class) return string();
            if (c == Object.class) return anyValue();
            if (c == boolean.class || c == Boolean.class) {
                boolean value = skip("true");
                require(value || skip("false"));
                return value;
            }
            if (c == char.class || c == Character.class) {
                String value = string();
                require(value.length() == 1);
                return value.charAt(0);
            }
            if (c.isArray()) return array(itemTypeOf(type));
            if (c.isAssignableFrom(ArrayList.class)) return list(itemTypeOf(type), new ArrayList<Object>());
            if (c.isAssignableFrom(LinkedList.class)) return list(itemTypeOf(type), new LinkedList<Object>());
            throw new Refusal("type " + nameOf(type));
        }
    }

    private static Class<?> classOf(Type type) {
        if (type instanceof Class) return (Class<?>) type;
        if (type instanceof ParameterizedType) return classOf(((ParameterizedType) type).getRawType());
        if (type instanceof WildcardType) return classOf(((WildcardType) type).getUpperBounds()[0]);
        if (type instanceof GenericArrayType) return Array.newInstance(classOf(itemTypeOf(type)), 0).getClass();
        return Object.class;
    }

    private static Type itemTypeOf(Type type) {
        if (type instanceof GenericArrayType) return ((GenericArrayType) type).getGenericComponentType();
        if (type instanceof ParameterizedType) return ((ParameterizedType) type).getActualTypeArguments()[0];
        if (type instanceof WildcardType) return itemTypeOf(((WildcardType) type).getUpperBounds()[0]);
        return classOf(type).isArray() ? classOf(type).getComponentType() : Object.class;
    }

    private static String nameOf(Type type) {
        return type.getTypeName().replaceAll("[\\w.$]*[.$]", "");
    }

    private static void write(Object value, int depth, StringBuilder out) throws Refusal {
        if (depth > MAX_DEPTH) {
            throw new Refusal("unsupported a value that is nested more than " + MAX_DEPTH + " deep");
        } else if (value instanceof Double || value instanceof Float) {
            if (!Double.isFinite(((Number) value).doubleValue())) throw new Refusal("unsupported `" + value + "`");
            out.append(value);
        } else if (value == null || value instanceof Number || value instanceof Boolean) {
            out.append(value);
        } else if (value instanceof CharSequence || value instanceof Character) {
            out.append('"');
            for (char c : value.toString().toCharArray()) {
                if (c >= ' ' && c <= '~' && c != '"' && c != '\\') out.append(c);
                else out.append("\\u").append(Integer.toHexString(0x10000 | c), 1, 5);
            }
            out.append('"');
        } else if (value.getClass().isArray()) {
            out.append('[');
            for (int i = 0; i < Array.getLength(value); i++) {
                write(Array.get(value, i), depth + 1, out.append(i > 0 ? "," : ""));
            }
            out.append(']');
        } else if (value instanceof java.util.Collection) {
            write(((java.util.Collection<?>) value).toArray(), depth, out);
        } else {
            throw new Refusal("unsupported a value of the type `" + nameOf(value.getClass()) + "`");
        }
    }

    private static Object[] readArguments(Method method, List<String> lines) throws Refusal {
        Type[] types = method.getGenericParameterTypes();
        Object[] arguments = new Object[types.length];
        for (int i = 0; i < types.length; i++) {
            try {
                arguments[i] = new ArgumentReader(lines.get(i)).read(types[i]);
            } catch (IllegalArgumentException error) {
                throw new Refusal("misfit " + i + " " + nameOf(types[i]));
            }
        }
        return arguments;
    }

    /** Creates an object. An inner class first needs an object of the class around it. */
    private static Object create(Class<?> c) throws ReflectiveOperationException, Refusal {
        boolean isInner = c.isMemberClass() && !Modifier.isStatic(c.getModifiers());
        for (Constructor<?> constructor : c.getDeclaredConstructors()) {
            if (constructor.getParameterCount() == (isInner ? 1 : 0) && !Modifier.isAbstract(c.getModifiers())) {
                constructor.setAccessible(true);
                return isInner ? constructor.newInstance(create(c.getEnclosingClass())) : constructor.newInstance();
            }
        }
        throw new Refusal("uncallable its class needs a constructor without parameters");
    }

    private static String invoke(Method method, Object[] arguments) throws ReflectiveOperationException, Refusal {
        method.setAccessible(true);
        Object owner = Modifier.isStatic(method.getModifiers()) ? null : create(method.getDeclaringClass());
        Object value = method.invoke(owner, arguments);
        boolean isVoid = method.getReturnType() == void.class;
        StringBuilder line = new StringBuilder(!isVoid ? "returned " : arguments.length > 0 ? "argument " : "nothing ");
        write(isVoid && arguments.length > 0 ? arguments[0] : value, 0, line);
        return line.toString();
    }

    /** Calls the first overload that the arguments fit. Public methods come first. */
    private static String call(List<String> lines) throws ReflectiveOperationException, Refusal {
        TreeMap<String, Method> overloads = new TreeMap<String, Method>();
        for (Method method : Class.forName(CLASS).getDeclaredMethods()) {
            if (method.getName().equals(NAME) && !method.isSynthetic()) {
                String rank = Modifier.isPublic(method.getModifiers()) ? "1" : "2";
                overloads.put(rank.concat(Arrays.toString(method.getParameterTypes())), method);
            }
        }
        StringBuilder counts = new StringBuilder("takes");
        Refusal first = null;
        for (Method method : overloads.values()) {
            counts.append(' ').append(method.getParameterCount());
            if (method.getParameterCount() != lines.size()) continue;
            Object[] arguments;
            try {
                arguments = readArguments(method, lines);
            } catch (Refusal refusal) {
                first = first == null ? refusal : first;
                continue;
            }
            lines.clear();
            return invoke(method, arguments);
        }
        if (first != null) throw first;
        return overloads.isEmpty() ? "missing" : counts.toString();
    }

    /** Removes this driver's calls from the end of the stack trace. */
    private static Throwable withoutDriver(Throwable error) {
        StackTraceElement[] calls = error.getStackTrace();
        int count = calls.length;
        String ofDriver = "minejudge\\..*|java\\.lang\\.Class|.*\\.reflect\\..*";
        while (count > 0 && calls[count - 1].getClassName().matches(ofDriver)) count--;
        error.setStackTrace(Arrays.copyOf(calls, count));
        return error;
    }

    public static void main(String[] ignored) throws Throwable {
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in, "UTF-8"));
        List<String> lines = new ArrayList<String>();
        for (String line; (line = input.readLine()) != null; ) lines.add(line);
        String line;
        try {
            line = call(lines);
        } catch (Refusal refusal) {
            line = refusal.getMessage();
        } catch (InvocationTargetException | ExceptionInInitializerError error) {
            throw withoutDriver(error.getCause());
        }
        try (OutputStream result = new FileOutputStream("@RESULT@")) {
            result.write(line.getBytes("UTF-8"));
            result.write('\n');
        }
        System.out.flush();
        System.exit(0);
    }
}
