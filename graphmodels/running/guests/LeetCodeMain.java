import java.io.*;
import java.lang.reflect.*;
import java.util.*;

/**
 * Calls a solution as LeetCode does, on one line of input such as {@code grid = [[0,1]], k = 1}.
 *
 * <p>Each value is parsed as the type that the solution declares for that parameter. Everything is
 * found by reflection, so this serves Kotlin too.
 *
 * <p>This file is a template. Its placeholders stand inside strings, so it also compiles as it is.
 */
public final class LeetCodeMain {
    private static final String METHOD_NAME = "$method";
    private static final int PARAMETER_COUNT = Integer.parseInt("$count");
    private static final String BEFORE_VALUE = "= ";

    /** The line of input. */
    private static String text;

    /** The position in the text of the next character to parse. */
    private static int position;

    private LeetCodeMain() {}

    public static void main(String[] args) throws Throwable {
        text = new BufferedReader(new InputStreamReader(System.in, "UTF-8")).readLine();
        // The site judges only what is returned, so what the solution prints goes to stderr.
        PrintStream realOut = System.out;
        System.setOut(System.err);

        Class<?> solution = Class.forName("Solution");
        Method method = findMethod(solution);
        Object[] arguments = parseArguments(method);
        Constructor<?> constructor = solution.getDeclaredConstructor();
        constructor.setAccessible(true);
        method.setAccessible(true);
        try {
            Object answer = method.invoke(constructor.newInstance(), arguments);
            realOut.println(answer);
        } catch (InvocationTargetException error) {
            throw error.getCause();
        }
    }

    /** Returns the problem's method. A helper may have the same name, so a public one wins. */
    private static Method findMethod(Class<?> solution) throws NoSuchMethodException {
        Method found = null;
        for (Method method : solution.getDeclaredMethods()) {
            boolean matches =
                    method.getName().equals(METHOD_NAME)
                            && method.getParameterCount() == PARAMETER_COUNT;
            if (matches && (found == null || Modifier.isPublic(method.getModifiers()))) {
                found = method;
            }
        }
        if (found == null) {
            throw new NoSuchMethodException("Solution.$method, of $count parameters");
        }
        return found;
    }

    private static Object[] parseArguments(Method method) {
        List<Object> arguments = new ArrayList<>();
        for (Type type : method.getGenericParameterTypes()) {
            position = text.indexOf(BEFORE_VALUE, position) + BEFORE_VALUE.length();
            arguments.add(parseValue(type));
        }
        return arguments.toArray();
    }

    /** Parses the JSON value that comes next, as a String, an array, a List or a number. */
    private static Object parseValue(Type type) {
        switch (text.charAt(position)) {
            case '"':
                return parseString();
            case '[':
                return parseArrayOrList(type);
            default:
                return parseNumber(type);
        }
    }

    private static String parseString() {
        int start = position + 1;
        int end = text.indexOf('"', start);
        position = end + 1;
        return text.substring(start, end);
    }

    private static Object parseNumber(Type type) {
        int start = position;
        position++; // The first character is a digit or a minus sign.
        while (position < text.length() && Character.isDigit(text.charAt(position))) {
            position++;
        }
        String digits = text.substring(start, position);
        if (type == long.class || type == Long.class) {
            return Long.valueOf(digits);
        }
        return Integer.valueOf(digits);
    }

    private static Object parseArrayOrList(Type type) {
        boolean isArray = type instanceof Class && ((Class<?>) type).isArray();
        if (!isArray) {
            Type itemType = ((ParameterizedType) type).getActualTypeArguments()[0];
            return parseItems(itemType);
        }
        Class<?> itemType = ((Class<?>) type).getComponentType();
        List<Object> items = parseItems(itemType);
        Object array = Array.newInstance(itemType, items.size());
        for (int i = 0; i < items.size(); i++) {
            Array.set(array, i, items.get(i));
        }
        return array;
    }

    /** Parses from an opening bracket to the one that closes it. */
    private static List<Object> parseItems(Type itemType) {
        List<Object> items = new ArrayList<>();
        position++; // Skip the "[".
        if (text.charAt(position) == ']') {
            position++;
            return items;
        }
        char separator;
        do {
            items.add(parseValue(itemType));
            separator = text.charAt(position);
            position++;
        } while (separator == ',');
        return items;
    }
}
