import java.util.AbstractMap;

/** The pair that LeetCode gives every Java solution, with getKey and getValue. */
final class Pair<K, V> extends AbstractMap.SimpleImmutableEntry<K, V> {
    private static final long serialVersionUID = 1L;

    Pair(K key, V value) {
        super(key, value);
    }
}
