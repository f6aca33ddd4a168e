import java.util.AbstractMap;

/** The pair that LeetCode gives every Java solution. */
final class Pair<K, V> extends AbstractMap.SimpleImmutableEntry<K, V> {
    Pair(K key, V value) { super(key, value); }
}
