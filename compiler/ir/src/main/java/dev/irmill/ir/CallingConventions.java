package dev.irmill.ir;

/** The numbers of the calling conventions that the compiler tells apart, as in {@code cc N}. */
public final class CallingConventions {
    public static final int C = 0;
    public static final int FAST = 8;
    public static final int COLD = 9;
    public static final int PRESERVE_MOST = 14;
    public static final int PRESERVE_ALL = 15;

    public static final int PRESERVE_NONE = 21;
    public static final int X86_64_SYSV = 78;
    public static final int WIN64 = 79;
    public static final int AMDGPU_KERNEL = 91;

    private CallingConventions() {}
}
