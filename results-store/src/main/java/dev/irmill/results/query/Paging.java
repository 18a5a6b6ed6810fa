package dev.irmill.results.query;

import dev.irmill.pipeline.api.Page;
import dev.irmill.results.Problems;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springdoc.core.annotations.ParameterObject;

/**
 * The parameters that every list takes. A cursor is a few numbers with dots between them, and means something only to
 * the list that gave it.
 *
 * @param limit the most items: 50 by default, and never more than 1,000
 * @param after the next of the page before
 */
@ParameterObject
public record Paging(@Nullable Integer limit, @Nullable String after) {
    public static final int MAX_LIMIT = 1_000;
    private static final int DEFAULT_LIMIT = 50;
    private static final Pattern CURSOR = Pattern.compile("[0-9]{1,18}(\\.[0-9]{1,18})*");

    /** How many items the page holds. A limit above the greatest is lowered to it. */
    public int size() {
        if (limit != null && limit < 1) {
            throw Problems.badRequest("limit must be at least 1");
        }
        return Math.min(Objects.requireNonNullElse(limit, DEFAULT_LIMIT), MAX_LIMIT);
    }

    /** The cursor's numbers; null for the first page. */
    public long @Nullable [] cursor(int numbers) {
        if (after == null || after.isEmpty()) {
            return null;
        }
        String[] parts = after.split("\\.", -1);
        if (parts.length != numbers || !CURSOR.matcher(after).matches()) {
            throw Problems.badRequest("after must be the value of next from an earlier page of this list");
        }
        return Arrays.stream(parts).mapToLong(Long::parseLong).toArray();
    }

    /** The page of a list that is whole in memory. */
    public <T> Page<T> slice(List<T> all) {
        long[] cursor = cursor(1);
        int start = cursor == null ? 0 : (int) Math.min(cursor[0], all.size());
        int end = Math.min(start + size(), all.size());
        return new Page<>(all.subList(start, end), end < all.size() ? Integer.toString(end) : null);
    }

    /** The page from a query that asked for one item more than fits, to learn whether the list goes on. */
    <T> Page<T> trim(List<T> found, Function<T, String> cursorAt) {
        if (found.size() <= size()) {
            return new Page<>(found, null);
        }
        return new Page<>(found.subList(0, size()), cursorAt.apply(found.get(size() - 1)));
    }
}
