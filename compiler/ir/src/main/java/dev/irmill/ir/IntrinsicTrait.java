package dev.irmill.ir;

/** What a row of {@link Intrinsic} can say beside its signature and effect. */
public enum IntrinsicTrait {
    /** It works on integers lane by lane, and is poison if any operand is. The folder and the interpreter know it. */
    INTEGER,
    /** Its first two arguments may change places. */
    COMMUTES,
    /** C's math library has a function of the same name and arguments, which is called where a target has no code. */
    LIBM,
    /** It combines the lanes of its last argument. */
    REDUCES,
    /** Its result has as many lanes as its first argument. */
    SAME_SHAPE,
    /** A back end drops it. */
    NO_CODE,
    /** To a back end, it is its first argument. */
    IDENTITY,
    /** It may give or store an address in its function's frame. */
    REVEALS_FRAME,
    /** It may be the callee of an {@code invoke}, and may unwind unless its effect or attributes say otherwise. */
    INVOKABLE,
    /** It works on the registers of the frame that it stands in. */
    ON_REGISTERS,
    /** The coroutine passes lower it. */
    COROUTINE,
    /** It marks a call during which a garbage collector may move objects, or reads what comes of one. */
    STATEPOINT,
    /** The pass {@code instrprof} lowers it. */
    PROFILE
}
