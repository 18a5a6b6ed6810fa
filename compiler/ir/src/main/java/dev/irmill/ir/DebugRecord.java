package dev.irmill.ir;

import java.util.List;

/**
 * A record such as {@code #dbg_value(i32 %x, !1, !DIExpression(), !2)}.
 *
 * @param kind {@code value}, {@code declare}, {@code declare_value}, {@code assign} or {@code label}
 * @param operands all of them, the source location last
 */
public record DebugRecord(String kind, List<Metadata> operands) {}
