package dev.irmill.x86.isa;

import com.github.icedland.iced.x86.Code;
import com.github.icedland.iced.x86.CpuidFeature;
import com.github.icedland.iced.x86.EncodingKind;
import com.github.icedland.iced.x86.Instruction;
import com.github.icedland.iced.x86.MemorySize;
import com.github.icedland.iced.x86.info.MandatoryPrefix;
import com.github.icedland.iced.x86.info.OpCodeInfo;
import com.github.icedland.iced.x86.info.OpCodeOperandKind;
import com.github.icedland.iced.x86.internal.IcedConstants;
import dev.irmill.opt.machine.Feature;
import dev.irmill.x86.isa.Encoding.Field;
import dev.irmill.x86.isa.Encoding.Scheme;
import dev.irmill.x86.isa.Encoding.Slot;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The long instruction table, which holds the vector instructions and the extensions. Its facts come from iced-x86,
 * whose tables take a tenth of a second to load: so ordinary scalar code must get by on {@link Op} alone.
 */
public final class Encodings {
    private static final int LONG_MODE = 64;
    private static final Map<String, List<OpCodeInfo>> BY_MNEMONIC = index();
    private static final Map<String, List<Encoding>> MADE = new ConcurrentHashMap<>();

    /** Filled without a lock: a row is immutable, and its number is known only to those who have got it. */
    private static final @Nullable Encoding[] BY_NUMBER = new Encoding[IcedConstants.CODE_ENUM_COUNT];

    private Encodings() {}

    private static Map<String, List<OpCodeInfo>> index() {
        Map<String, List<OpCodeInfo>> index = new HashMap<>();
        for (int code = 0; code < IcedConstants.CODE_ENUM_COUNT; code++) {
            OpCodeInfo info = Code.toOpCode(code);
            boolean ordinary = info.getEncoding() <= EncodingKind.EVEX && info.getAddressSize() % LONG_MODE == 0;
            if (info.isInstruction() && info.getMode64() && ordinary) {
                String text = info.toInstructionString();
                String mnemonic = text.substring(0, (text + ' ').indexOf(' ')).toLowerCase(Locale.ROOT);
                index.computeIfAbsent(mnemonic, key -> new ArrayList<>()).add(info);
            }
        }
        return index;
    }

    /** The rows of a mnemonic as the manual spells it, without those that the selector has no way to use. */
    public static List<Encoding> named(String mnemonic) {
        return MADE.computeIfAbsent(mnemonic, Encodings::make);
    }

    static Encoding numbered(int number) {
        return Objects.requireNonNull(BY_NUMBER[number]);
    }

    private static List<Encoding> make(String mnemonic) {
        List<OpCodeInfo> family = BY_MNEMONIC.getOrDefault(mnemonic, List.of());
        List<Encoding> rows = new ArrayList<>();
        for (OpCodeInfo info : family) {
            Instruction sample = new Instruction();
            sample.setCode(info.getCode());
            List<Slot> slots = slotsOf(info);
            long features = featuresOf(sample, mnemonic);
            if (slots != null && features != 0) {
                Encoding row = new Encoding(
                        info.getCode(),
                        mnemonic,
                        slots,
                        features,
                        bitsOf(info),
                        memoryBytes(info),
                        suffixOf(info, slots, family),
                        abilitiesOf(info, sample));
                BY_NUMBER[row.number()] = row;
                rows.add(row);
            }
        }
        return List.copyOf(rows);
    }

    private static int memoryBytes(OpCodeInfo info) {
        return MemorySize.getSize(info.getMemorySize());
    }

    private static Encoding.Bits bitsOf(OpCodeInfo info) {
        int prefix = switch (info.getMandatoryPrefix()) {
            case MandatoryPrefix.P66 -> 0x66;
            case MandatoryPrefix.PF3 -> 0xf3;
            case MandatoryPrefix.PF2 -> 0xf2;
            default -> 0;
        };
        boolean quad = info.getW() == 1 || info.getOperandSize() == Long.SIZE;
        Scheme scheme = Scheme.values()[info.getEncoding()];
        return new Encoding.Bits(
                scheme,
                prefix,
                info.getTable(),
                info.getOpCode(),
                info.getGroupIndex(),
                quad ? Op.QUAD : info.getOperandSize() == Short.SIZE ? Op.WORD : Op.LONG,
                info.getL(),
                scheme == Scheme.EVEX ? displacementUnit(info.getTupleType()) : 1);
    }

    /** The tuple types are N1 to N64, then N8 to N64 and N16 to N64 with broadcasts, and then those of half floats. */
    private static int displacementUnit(int tupleType) {
        int[] units = {1, 2, 4, 8, 16, 32, 64, 8, 16, 32, 64, 16, 32, 64, 4, 8, 16, 32, 64};
        return units[tupleType];
    }

    private static int abilitiesOf(OpCodeInfo info, Instruction sample) {
        return (sample.getRflagsModified() != 0 ? Encoding.WRITES_FLAGS : 0)
                | (info.canUseOpMaskRegister() ? Encoding.MASKS : 0)
                | (info.canUseZeroingMasking() ? Encoding.ZEROES : 0)
                | (info.canUseRoundingControl() ? Encoding.ROUNDS : 0)
                | (info.canSuppressAllExceptions() ? Encoding.SUPPRESSES_EXCEPTIONS : 0);
    }

    private static String suffixOf(OpCodeInfo info, List<Slot> slots, List<OpCodeInfo> family) {
        for (OpCodeInfo other : family) {
            List<Slot> theirs = slotsOf(other);
            if (theirs != null
                    && memoryBytes(other) != memoryBytes(info)
                    && withMemory(theirs).equals(withMemory(slots))) {
                int log2 = Integer.numberOfTrailingZeros(memoryBytes(info));
                return "bwlqxyz".substring(log2, log2 + 1);
            }
        }
        return "";
    }

    /** The shapes that assembly text shows when the rm operand is in memory; empty if it cannot be. */
    private static List<Shape> withMemory(List<Slot> slots) {
        List<Shape> shapes = new ArrayList<>();
        for (Slot slot : slots) {
            shapes.add(slot.takesMemory() && slot.field() == Field.RM ? Shape.MEMORY : slot.shape());
        }
        return shapes.contains(Shape.MEMORY) ? shapes : List.of();
    }

    /** Null if it has an operand of another kind. */
    private static @Nullable List<Slot> slotsOf(OpCodeInfo info) {
        List<Slot> slots = new ArrayList<>();
        for (int i = 0; i < info.getOpCount(); i++) {
            if (info.getOpKind(i) != OpCodeOperandKind.SEG_RDI) { // which is neither encoded nor printed
                Slot slot = slotOf(info.getOpKind(i));
                if (slot == null) {
                    return null;
                }
                slots.add(slot);
            }
        }
        return List.copyOf(slots);
    }

    private static @Nullable Slot slotOf(int kind) {
        return switch (kind) {
            case OpCodeOperandKind.MEM -> new Slot(Field.RM, Shape.MEMORY, true);
            case OpCodeOperandKind.MEM_VSIB32X, OpCodeOperandKind.MEM_VSIB64X ->
                new Slot(Field.VECTOR_INDEX, Shape.XMM, true);
            case OpCodeOperandKind.MEM_VSIB32Y, OpCodeOperandKind.MEM_VSIB64Y ->
                new Slot(Field.VECTOR_INDEX, Shape.YMM, true);
            case OpCodeOperandKind.MEM_VSIB32Z, OpCodeOperandKind.MEM_VSIB64Z ->
                new Slot(Field.VECTOR_INDEX, Shape.ZMM, true);
            case OpCodeOperandKind.R8_OR_MEM -> new Slot(Field.RM, Shape.R8, true);
            case OpCodeOperandKind.R16_OR_MEM -> new Slot(Field.RM, Shape.R16, true);
            case OpCodeOperandKind.R32_OR_MEM -> new Slot(Field.RM, Shape.R32, true);
            case OpCodeOperandKind.R64_OR_MEM -> new Slot(Field.RM, Shape.R64, true);
            case OpCodeOperandKind.XMM_OR_MEM -> new Slot(Field.RM, Shape.XMM, true);
            case OpCodeOperandKind.YMM_OR_MEM -> new Slot(Field.RM, Shape.YMM, true);
            case OpCodeOperandKind.ZMM_OR_MEM -> new Slot(Field.RM, Shape.ZMM, true);
            case OpCodeOperandKind.K_OR_MEM -> new Slot(Field.RM, Shape.K, true);
            case OpCodeOperandKind.R16_RM -> new Slot(Field.RM, Shape.R16, false);
            case OpCodeOperandKind.R32_RM -> new Slot(Field.RM, Shape.R32, false);
            case OpCodeOperandKind.R64_RM -> new Slot(Field.RM, Shape.R64, false);
            case OpCodeOperandKind.XMM_RM -> new Slot(Field.RM, Shape.XMM, false);
            case OpCodeOperandKind.YMM_RM -> new Slot(Field.RM, Shape.YMM, false);
            case OpCodeOperandKind.ZMM_RM -> new Slot(Field.RM, Shape.ZMM, false);
            case OpCodeOperandKind.K_RM -> new Slot(Field.RM, Shape.K, false);
            case OpCodeOperandKind.R16_REG -> new Slot(Field.REGISTER, Shape.R16, false);
            case OpCodeOperandKind.R32_REG -> new Slot(Field.REGISTER, Shape.R32, false);
            case OpCodeOperandKind.R64_REG -> new Slot(Field.REGISTER, Shape.R64, false);
            case OpCodeOperandKind.XMM_REG -> new Slot(Field.REGISTER, Shape.XMM, false);
            case OpCodeOperandKind.YMM_REG -> new Slot(Field.REGISTER, Shape.YMM, false);
            case OpCodeOperandKind.ZMM_REG -> new Slot(Field.REGISTER, Shape.ZMM, false);
            case OpCodeOperandKind.K_REG -> new Slot(Field.REGISTER, Shape.K, false);
            case OpCodeOperandKind.R32_VVVV -> new Slot(Field.VVVV, Shape.R32, false);
            case OpCodeOperandKind.R64_VVVV -> new Slot(Field.VVVV, Shape.R64, false);
            case OpCodeOperandKind.XMM_VVVV -> new Slot(Field.VVVV, Shape.XMM, false);
            case OpCodeOperandKind.YMM_VVVV -> new Slot(Field.VVVV, Shape.YMM, false);
            case OpCodeOperandKind.ZMM_VVVV -> new Slot(Field.VVVV, Shape.ZMM, false);
            case OpCodeOperandKind.K_VVVV -> new Slot(Field.VVVV, Shape.K, false);
            case OpCodeOperandKind.XMM_IS4 -> new Slot(Field.UPPER_IMMEDIATE, Shape.XMM, false);
            case OpCodeOperandKind.YMM_IS4 -> new Slot(Field.UPPER_IMMEDIATE, Shape.YMM, false);
            case OpCodeOperandKind.IMM8 -> new Slot(Field.IMMEDIATE, Shape.IMMEDIATE, false);
            default -> null;
        };
    }

    /** 0 if it needs what is no {@link Feature}. */
    private static long featuresOf(Instruction sample, String mnemonic) {
        long features = 0;
        for (int needed : sample.getCpuidFeatures()) {
            Feature feature = mnemonic.equals("crc32") ? Feature.CRC32 : featureOf(needed);
            if (feature == null) {
                return 0;
            }
            features |= feature.bit();
        }
        return features;
    }

    private static @Nullable Feature featureOf(int cpuid) {
        return switch (cpuid) {
            case CpuidFeature.INTEL8086,
                    CpuidFeature.X64,
                    CpuidFeature.MMX,
                    CpuidFeature.FXSR,
                    CpuidFeature.CLFSH,
                    CpuidFeature.PAUSE,
                    CpuidFeature.TSC,
                    CpuidFeature.RDTSCP,
                    CpuidFeature.RDPMC -> Feature.BASE;
            case CpuidFeature.SSE, CpuidFeature.SSE2 -> Feature.SSE2;
            case CpuidFeature.SSE3, CpuidFeature.MONITOR -> Feature.SSE3;
            case CpuidFeature.SSSE3 -> Feature.SSSE3;
            case CpuidFeature.SSE4_1 -> Feature.SSE4_1;
            case CpuidFeature.SSE4_2 -> Feature.SSE4_2;
            case CpuidFeature.AVX -> Feature.AVX;
            case CpuidFeature.AVX2 -> Feature.AVX2;
            case CpuidFeature.FMA -> Feature.FMA;
            case CpuidFeature.F16C -> Feature.F16C;
            case CpuidFeature.AVX512F -> Feature.AVX512F;
            case CpuidFeature.AVX512BW -> Feature.AVX512BW;
            case CpuidFeature.AVX512CD -> Feature.AVX512CD;
            case CpuidFeature.AVX512DQ -> Feature.AVX512DQ;
            case CpuidFeature.AVX512VL -> Feature.AVX512VL;
            case CpuidFeature.AVX512_VBMI -> Feature.AVX512VBMI;
            case CpuidFeature.AVX512_VBMI2 -> Feature.AVX512VBMI2;
            case CpuidFeature.AVX512_BITALG -> Feature.AVX512BITALG;
            case CpuidFeature.AVX512_VPOPCNTDQ -> Feature.AVX512VPOPCNTDQ;
            case CpuidFeature.AVX512_VNNI -> Feature.AVX512VNNI;
            case CpuidFeature.AVX512_IFMA -> Feature.AVX512IFMA;
            case CpuidFeature.AVX_VNNI -> Feature.AVXVNNI;
            case CpuidFeature.AVX_IFMA -> Feature.AVXIFMA;
            case CpuidFeature.AVX_VNNI_INT8 -> Feature.AVXVNNIINT8;
            case CpuidFeature.AVX_VNNI_INT16 -> Feature.AVXVNNIINT16;
            case CpuidFeature.POPCNT -> Feature.POPCNT;
            case CpuidFeature.LZCNT -> Feature.LZCNT;
            case CpuidFeature.BMI1 -> Feature.BMI;
            case CpuidFeature.BMI2 -> Feature.BMI2;
            case CpuidFeature.MOVBE -> Feature.MOVBE;
            case CpuidFeature.ADX -> Feature.ADX;
            case CpuidFeature.AES -> Feature.AES;
            case CpuidFeature.PCLMULQDQ -> Feature.PCLMUL;
            case CpuidFeature.SHA -> Feature.SHA;
            case CpuidFeature.GFNI -> Feature.GFNI;
            case CpuidFeature.VAES -> Feature.VAES;
            case CpuidFeature.VPCLMULQDQ -> Feature.VPCLMULQDQ;
            case CpuidFeature.RDRAND -> Feature.RDRND;
            case CpuidFeature.RDSEED -> Feature.RDSEED;
            case CpuidFeature.RDPID -> Feature.RDPID;
            case CpuidFeature.FSGSBASE -> Feature.FSGSBASE;
            case CpuidFeature.CLFLUSHOPT -> Feature.CLFLUSHOPT;
            case CpuidFeature.CLWB -> Feature.CLWB;
            case CpuidFeature.CLDEMOTE -> Feature.CLDEMOTE;
            case CpuidFeature.SERIALIZE -> Feature.SERIALIZE;
            case CpuidFeature.PKU -> Feature.PKU;
            case CpuidFeature.XSAVE -> Feature.XSAVE;
            case CpuidFeature.XSAVEC -> Feature.XSAVEC;
            case CpuidFeature.XSAVEOPT -> Feature.XSAVEOPT;
            case CpuidFeature.XSAVES -> Feature.XSAVES;
            default -> null;
        };
    }
}
