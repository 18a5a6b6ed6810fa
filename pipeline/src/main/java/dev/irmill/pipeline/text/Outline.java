package dev.irmill.pipeline.text;

import com.github.luben.zstd.Zstd;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A hash of each thing in a module that its functions' fingerprints leave out: variables, aliases, declarations and
 * settings, and of a function its linkage, section and metadata.
 */
public record Outline(List<Item> items) {
    private static final byte PLAIN = 1;
    private static final byte COMPRESSED = 2;

    /** A shorter one is not worth the time that it takes to compress. */
    private static final int COMPRESSED_FROM = 2_000;

    private static final int ANONYMOUS = 0x40;
    private static final int BYTES_BESIDE_NAME = 1 + Long.BYTES + Integer.BYTES;
    private static final Item.Kind[] KINDS = Item.Kind.values();

    /** An item that differs. It is null on the side that lacks it. */
    public record Change(@Nullable Item base, @Nullable Item head) {
        public Item item() {
            return Objects.requireNonNull(head == null ? base : head);
        }
    }

    public static Outline of(ModuleText module) {
        TokenHash tokens = new TokenHash(module);
        List<Item> items = new ArrayList<>();
        for (ModuleText.Part part : module.parts()) {
            long hash = part.kind() == Item.Kind.FUNCTION
                    ? FunctionProperties.hash(module.text, part.span(), tokens)
                    : tokens.of(part.body(), part.span().end(), TokenHash.Locals.NONE);
            items.add(new Item(part.kind(), part.name(), part.anonymous(), hash));
        }
        return new Outline(items);
    }

    /**
     * What differs from this module to another. A function that only one of them defines is the business of the
     * trails, and a declaration comes and goes with its callers, so neither is among it.
     */
    public List<Change> changesTo(Outline head) {
        Map<String, Item> left = new LinkedHashMap<>();
        withoutTwinsIn(head).forEach(item -> left.put(item.name(), item));
        List<Change> changes = new ArrayList<>();
        List<Item> added = new ArrayList<>();
        for (Item item : head.withoutTwinsIn(this)) {
            Item before = left.remove(item.name());
            if (before == null) {
                added.add(item);
            } else if (before.hash() != item.hash()) {
                changes.add(new Change(before, item));
            }
        }
        // A string that changed may also have got another number.
        Deque<Item> lost =
                left.values().stream().filter(Item::anonymous).collect(Collectors.toCollection(ArrayDeque::new));
        for (Item item : added) {
            changes.add(new Change(
                    item.anonymous() && !lost.isEmpty() ? left.remove(lost.pop().name()) : null, item));
        }
        left.values().forEach(item -> changes.add(new Change(item, null)));
        changes.removeIf(Outline::isAFunctionComingOrGoing);
        return changes;
    }

    private static boolean isAFunctionComingOrGoing(Change change) {
        Item base = change.base();
        Item head = change.head();
        return isFunctionOrNone(base)
                && isFunctionOrNone(head)
                && (base == null || head == null || base.kind() != head.kind());
    }

    private static boolean isFunctionOrNone(@Nullable Item item) {
        return item == null || item.kind() == Item.Kind.FUNCTION || item.kind() == Item.Kind.DECLARATION;
    }

    /** The items, less each anonymous one for which the other module has one like it. */
    private List<Item> withoutTwinsIn(Outline other) {
        Map<Long, Integer> twins = new HashMap<>();
        for (Item item : other.items) {
            if (item.anonymous()) {
                twins.merge(item.hash(), 1, Integer::sum);
            }
        }
        List<Item> rest = new ArrayList<>();
        for (Item item : items) {
            if (!item.anonymous() || twins.merge(item.hash(), -1, Integer::sum) < 0) {
                rest.add(item);
            }
        }
        return rest;
    }

    /** The stored form: a byte for the format, and each item's kind, hash and name. */
    public byte[] encode() {
        List<byte[]> names = items.stream()
                .map(item -> item.name().getBytes(StandardCharsets.UTF_8))
                .toList();
        ByteBuffer out = ByteBuffer.allocate(
                names.stream().mapToInt(name -> name.length + BYTES_BESIDE_NAME).sum());
        for (int i = 0; i < items.size(); i++) {
            Item item = items.get(i);
            out.put((byte) (item.kind().ordinal() | (item.anonymous() ? ANONYMOUS : 0)));
            out.putLong(item.hash()).putInt(names.get(i).length).put(names.get(i));
        }
        boolean compressed = out.capacity() >= COMPRESSED_FROM;
        byte[] body = compressed ? Zstd.compress(out.array(), 1) : out.array();
        return ByteBuffer.allocate(1 + body.length)
                .put(compressed ? COMPRESSED : PLAIN)
                .put(body)
                .array();
    }

    /** Null if the bytes are of a format that this release does not know. */
    public static @Nullable Outline decode(byte[] bytes) {
        if (bytes[0] != PLAIN && bytes[0] != COMPRESSED) {
            return null;
        }
        byte[] body = Arrays.copyOfRange(bytes, 1, bytes.length);
        ByteBuffer in = ByteBuffer.wrap(bytes[0] == PLAIN ? body : Zstd.decompress(body));
        List<Item> items = new ArrayList<>();
        while (in.hasRemaining()) {
            int kind = in.get();
            long hash = in.getLong();
            byte[] name = new byte[in.getInt()];
            in.get(name);
            items.add(new Item(
                    KINDS[kind & ~ANONYMOUS], new String(name, StandardCharsets.UTF_8), kind >= ANONYMOUS, hash));
        }
        return new Outline(items);
    }
}
