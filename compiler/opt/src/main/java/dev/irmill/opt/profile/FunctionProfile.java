package dev.irmill.opt.profile;

import dev.irmill.ir.CompileException;
import dev.irmill.ir.Constant;
import dev.irmill.ir.ConstantBytes;
import dev.irmill.ir.ConstantInt;
import dev.irmill.ir.Constants;
import dev.irmill.ir.Function;
import dev.irmill.ir.Global;
import dev.irmill.ir.GlobalVariable;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Intrinsic;
import dev.irmill.ir.IrModule;
import dev.irmill.ir.Linkage;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Symbol;
import dev.irmill.ir.Type;
import dev.irmill.ir.Types;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One function's counters, its bitmap for MC/DC, and the record that describes both in version 10 of the raw profile
 * format. Symbols and groups are named as clang names them, so that a linker keeps one set for an inline function.
 */
final class FunctionProfile {
    /** Targets of indirect calls, sizes of copies, and virtual tables. */
    static final int VALUE_KINDS = 3;

    private static final String NAME_PREFIX = "__profn_";

    private final GlobalVariable name;
    private final IrModule module;
    private final Types types;
    private final long hash;
    private final int[] valueSites = new int[VALUE_KINDS];
    private @Nullable Function owner;
    private long counterCount;
    private boolean onlyCovers;
    private long bitmapBytes;

    /** The three variables. There is no bitmap without MC/DC. */
    record Storage(Symbol counters, @Nullable Symbol bitmap, Symbol record) {}

    FunctionProfile(GlobalVariable name, long hash) {
        this.name = name;
        this.module = name.module();
        this.types = module.types();
        this.hash = hash;
    }

    static byte[] textOf(GlobalVariable name) {
        if (!(name.initializer() instanceof ConstantBytes text)) {
            throw CompileException.invalid("the profile name " + name + " is no string");
        }
        return text.bytes();
    }

    static long numberAt(Instruction call, int operand) {
        return ((ConstantInt) call.operand(operand)).unsigned();
    }

    void note(Instruction call) {
        switch (call.intrinsic()) {
            case INSTRPROF_INCREMENT, INSTRPROF_INCREMENT_STEP, INSTRPROF_COVER -> {
                counterCount = Math.max(counterCount, Math.max(numberAt(call, 2), numberAt(call, 3) + 1));
                onlyCovers = call.intrinsic() == Intrinsic.INSTRPROF_COVER;
                owner = owner == null ? call.function() : owner;
            }
            case INSTRPROF_MCDC_PARAMETERS -> bitmapBytes = (numberAt(call, 2) + Byte.SIZE - 1) / Byte.SIZE;
            case INSTRPROF_VALUE_PROFILE -> {
                if (numberAt(call, 3) >= VALUE_KINDS || numberAt(call, 4) >= Character.MAX_VALUE) {
                    throw CompileException.unsupported("this kind or number of profiled values", call.function());
                }
                int kind = (int) numberAt(call, 3);
                valueSites[kind] = Math.max(valueSites[kind], (int) numberAt(call, 4) + 1);
            }
            default -> {}
        }
    }

    /** The run time numbers the sites of all kinds in one row. */
    int firstSiteOf(int kind) {
        return Arrays.stream(valueSites, 0, kind).sum();
    }

    Storage define() {
        Type counter = onlyCovers ? types.i8() : types.i64();
        GlobalVariable counters = variable("__profc_", "__llvm_prf_cnts", types.array(counter, counterCount));
        if (onlyCovers) {
            // A byte is cleared when its code runs.
            byte[] notRun = new byte[Math.toIntExact(counterCount)];
            Arrays.fill(notRun, (byte) -1);
            counters.setInitializer(Constants.bytes(types, notRun));
        }
        Symbol bitmap = bitmapBytes == 0
                ? null
                : variable("__profbm_", "__llvm_prf_bits", types.array(types.i8(), bitmapBytes))
                        .symbol();
        return new Storage(counters.symbol(), bitmap, defineRecord(counters, bitmap));
    }

    private Symbol defineRecord(GlobalVariable counters, @Nullable Symbol bitmap) {
        Type word = types.i64();
        Type sitesType = types.array(types.i16(), VALUE_KINDS);
        Type type = types.struct(word, word, word, word, types.ptr(), types.ptr(), types.i32(), sitesType, types.i32());
        GlobalVariable record = variable("__profd_", "__llvm_prf_data", type);
        record.setComdat(counters.comdat());
        boolean profilesValues = module.isFlagOn("EnableValueProfiling") || firstSiteOf(VALUE_KINDS) > 0;
        if (!profilesValues || counters.comdat() == null) {
            record.setLinkage(Linkage.PRIVATE);
            record.setVisibility(Global.Visibility.DEFAULT);
        }
        Constant function = profilesValues && owner != null && isAddressable(owner)
                ? owner.symbol()
                : types.ptr().zero();
        List<ConstantInt> sites =
                Arrays.stream(valueSites).mapToObj(types.i16()::constant).toList();
        record.setInitializer(Constants.aggregate(
                type,
                List.of(
                        types.i64().constant(hashOfName()),
                        types.i64().constant(hash),
                        distance(counters.symbol(), record),
                        bitmap == null ? word.zero() : distance(bitmap, record),
                        function,
                        types.ptr().zero(), // The run time allocates room for the values.
                        types.i32().constant(counterCount),
                        Constants.aggregate(sitesType, sites),
                        types.i32().constant(bitmapBytes))));
        return record.symbol();
    }

    /** Whether the function is sure to be in the program wherever the record is. */
    private static boolean isAddressable(Function function) {
        return function.linkage() != Linkage.AVAILABLE_EXTERNALLY
                && !(function.linkage().isLocal() && function.comdat() != null);
    }

    private Constant distance(Symbol target, GlobalVariable from) {
        List<Constant> ends = List.of(
                Constants.cast(Opcode.PTRTOINT, target, types.i64()),
                Constants.cast(Opcode.PTRTOINT, from.symbol(), types.i64()));
        return Constants.expression(Opcode.SUB, types.i64(), 0, ends);
    }

    private long hashOfName() {
        try {
            byte[] digest = MessageDigest.getInstance("MD5").digest(textOf(name));
            return ByteBuffer.wrap(digest).order(ByteOrder.LITTLE_ENDIAN).getLong();
        } catch (NoSuchAlgorithmException impossible) {
            throw new IllegalStateException(impossible);
        }
    }

    private GlobalVariable variable(String prefix, String section, Type type) {
        String stem = name.name().startsWith(NAME_PREFIX) ? name.name().substring(NAME_PREFIX.length()) : name.name();
        GlobalVariable variable = module.addVariable(module.freeName(prefix + stem), type);
        variable.setLinkage(name.linkage());
        variable.setVisibility(name.visibility());
        variable.setSection(section);
        variable.setAlignment(module.layout().abiAlignment(type));
        variable.setInitializer(type.zero());
        boolean shared = name.linkage() == Linkage.LINKONCE_ODR || (owner != null && owner.comdat() != null);
        if (shared && !name.linkage().isLocal()) {
            variable.setComdat(module.comdat(variable.name()));
        }
        return variable;
    }
}
