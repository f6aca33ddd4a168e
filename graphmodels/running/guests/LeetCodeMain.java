import java.io.*;
import java.lang.reflect.*;
import java.util.*;

/** Calls a solution as LeetCode does. The site judges only what is returned. */
public final class LeetCodeMain {
    private static String text;
    private static int at;

    public static void main(String[] args) throws Throwable {
        text = new BufferedReader(new InputStreamReader(System.in, "UTF-8")).readLine();
        PrintStream out = System.out;
        System.setOut(System.err);
        Class<?> solution = Class.forName("Solution");
        Method method = null;
        for (Method each : solution.getDeclaredMethods()) {
            boolean fits = each.getName().equals("$method") && each.getParameterCount() == $count;
            if (fits && (method == null || Modifier.isPublic(each.getModifiers()))) method = each;
        }
        if (method == null) throw new NoSuchMethodException("Solution.$method, of $count parameters");
        List<Object> values = new ArrayList<>();
        for (Type type : method.getGenericParameterTypes()) {
            at = text.indexOf("= ", at) + 2;
            values.add(parse(type));
        }
        Constructor<?> constructor = solution.getDeclaredConstructor();
        AccessibleObject.setAccessible(new AccessibleObject[] {constructor, method}, true);
        try {
            out.println(method.invoke(constructor.newInstance(), values.toArray()));
        } catch (InvocationTargetException error) {
            throw error.getCause();
        }
    }

    /** The JSON value that comes next, as a number, a String, an array or a List. */
    private static Object parse(Type type) {
        int from = at++;
        if (text.charAt(from) == '"') return text.substring(from + 1, (at = text.indexOf('"', at) + 1) - 1);
        if (text.charAt(from) != '[') {
            while (at < text.length() && Character.isDigit(text.charAt(at))) at++;
            String digits = text.substring(from, at);
            if (type == long.class || type == Long.class) return Long.valueOf(digits);
            return Integer.valueOf(digits);
        }
        Class<?> element = type instanceof Class ? ((Class<?>) type).getComponentType() : null;
        Type inner = element != null ? element : ((ParameterizedType) type).getActualTypeArguments()[0];
        List<Object> items = new ArrayList<>();
        if (text.charAt(at) == ']') at++;
        else do items.add(parse(inner)); while (text.charAt(at++) == ',');
        if (element == null) return items;
        Object array = Array.newInstance(element, items.size());
        for (int i = 0; i < items.size(); i++) Array.set(array, i, items.get(i));
        return array;
    }
}
