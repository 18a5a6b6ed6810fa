package dev.irmill.x86.assembler;

import com.github.icedland.iced.x86.Code;
import com.github.icedland.iced.x86.CodeSize;
import com.github.icedland.iced.x86.Instruction;
import com.github.icedland.iced.x86.OpKind;
import com.github.icedland.iced.x86.Register;
import com.github.icedland.iced.x86.dec.Decoder;
import com.github.icedland.iced.x86.enc.Encoder;
import com.github.icedland.iced.x86.info.OpCodeInfo;
import com.github.icedland.iced.x86.info.OpCodeOperandKind;
import dev.irmill.codegen.bytes.ByteSink;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;

/** Makes instructions of a given form, with random operands. */
final class RandomInstructions {
    private static final int ATTEMPTS = 50;
    private static final Map<Integer, String> KINDS = Constants.namesIn(OpCodeOperandKind.class);
    private static final long[] NUMBERS = {
        0,
        1,
        3,
        -1,
        8,
        64,
        127,
        128,
        -128,
        -129,
        255,
        256,
        8128,
        -8192,
        0x7fff,
        0x12345,
        -0x8000_0000L,
        0x1234_5678_9abcL
    };

    /** The first register of each class, and how many it has. */
    private static final Map<String, List<Integer>> CLASSES = Map.ofEntries(
            Map.entry("r8", List.of(Register.AL, 20)),
            Map.entry("r16", List.of(Register.AX, 16)),
            Map.entry("r32", List.of(Register.EAX, 16)),
            Map.entry("r64", List.of(Register.RAX, 16)),
            Map.entry("mm", List.of(Register.MM0, 8)),
            Map.entry("xmm", List.of(Register.XMM0, 16)),
            Map.entry("ymm", List.of(Register.YMM0, 16)),
            Map.entry("zmm", List.of(Register.ZMM0, 16)),
            Map.entry("xmmp3", List.of(Register.XMM0, 16)),
            Map.entry("zmmp3", List.of(Register.ZMM0, 16)),
            Map.entry("k", List.of(Register.K0, 8)),
            Map.entry("kp1", List.of(Register.K2, 1)),
            Map.entry("seg", List.of(Register.ES, 6)),
            Map.entry("cr", List.of(Register.CR0, 9)),
            Map.entry("dr", List.of(Register.DR0, 8)),
            Map.entry("bnd", List.of(Register.BND0, 4)),
            Map.entry("tmm", List.of(Register.TMM0, 8)),
            Map.entry("sti", List.of(Register.ST0, 8)),
            Map.entry("st0", List.of(Register.ST0, 1)));

    private final Random random;

    RandomInstructions(long seed) {
        random = new Random(seed);
    }

    /** One that the processor could decode; null if none was found. */
    Instruction of(Form form) {
        for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
            ByteSink bytes = new ByteSink();
            Instruction guess = guess(form);
            if (!(new Encoder(Long.SIZE, bytes::u8).tryEncode(guess, 0) instanceof String)) {
                Instruction decoded =
                        new Decoder(Long.SIZE, bytes.toArray(), form.info().getDecoderOption()).decode();
                if (decoded.getCode() != Code.INVALID) {
                    return guess; // Not what was decoded, in which a fault of the encoder's would be hidden.
                }
            }
        }
        return null;
    }

    private Instruction guess(Form form) {
        OpCodeInfo info = form.info();
        Instruction instruction = new Instruction();
        instruction.setCode(form.code());
        instruction.setCodeSize(CodeSize.CODE64);
        boolean memory = false;
        for (int i = 0; i < form.kinds().size(); i++) {
            Form.Kind kind = form.kinds().get(i);
            boolean inMemory = kind.sort() == Form.Sort.MEMORY
                    || (kind.sort() == Form.Sort.REGISTER_OR_MEMORY && random.nextBoolean());
            memory |= inMemory;
            if (inMemory) {
                setAddress(instruction, i, KINDS.get(kind.number()), form);
            } else if (kind.sort() == Form.Sort.IMPLIED_MEMORY) {
                setImplied(instruction, i, kind.number());
            } else if (kind.sort() == Form.Sort.IMMEDIATE) {
                Immediate field = Immediate.of(kind.number());
                boolean second = i > 0 && form.kinds().get(i - 1).sort() == Form.Sort.IMMEDIATE;
                instruction.setOpKind(i, second ? OpKind.IMMEDIATE8_2ND : field.kind());
                instruction.setImmediate(
                        i, Immediate.extend(random.nextBoolean() ? number() : random.nextInt(4), field.size()));
            } else {
                instruction.setOpRegister(i, register(KINDS.get(kind.number()), form));
            }
        }
        if (info.canUseOpMaskRegister() && (info.getRequireOpMaskRegister() || random.nextBoolean())) {
            instruction.setOpMask(Register.K1 + random.nextInt(7));
            instruction.setZeroingMasking(info.canUseZeroingMasking() && random.nextBoolean());
        }
        instruction.setBroadcast(memory && info.canBroadcast() && random.nextBoolean());
        instruction.setRoundingControl(!memory && info.canUseRoundingControl() ? random.nextInt(5) : 0);
        instruction.setSuppressAllExceptions(!memory && info.canSuppressAllExceptions() && random.nextBoolean());
        instruction.setLockPrefix(memory && info.canUseLockPrefix() && random.nextBoolean());
        instruction.setRepePrefix(info.canUseRepPrefix() && random.nextBoolean());
        return instruction;
    }

    private long number() {
        return NUMBERS[random.nextInt(NUMBERS.length)];
    }

    private int register(String kind, Form form) {
        List<Integer> registers = CLASSES.get(kind.split("_", -1)[0]);
        if (registers == null) {
            return RegisterNames.numberOf(kind);
        }
        int count = form.isEvex() && Register.isVectorRegister(registers.get(0)) ? 32 : registers.get(1);
        return registers.get(0) + (random.nextInt(6) == 0 ? 0 : random.nextInt(count));
    }

    private void setImplied(Instruction instruction, int at, int kind) {
        int operandKind = switch (kind) {
            case OpCodeOperandKind.SEG_RSI -> OpKind.MEMORY_SEG_RSI;
            case OpCodeOperandKind.SEG_RDI -> OpKind.MEMORY_SEG_RDI;
            case OpCodeOperandKind.ES_RDI -> OpKind.MEMORY_ESRDI;
            default -> OpKind.MEMORY;
        };
        instruction.setOpKind(at, operandKind);
        instruction.setMemoryBase(Register.RBX);
        instruction.setMemoryIndex(Register.AL);
        if (kind == OpCodeOperandKind.SEG_RSI && random.nextBoolean()) {
            instruction.setSegmentPrefix(Register.FS);
        }
    }

    private void setAddress(Instruction instruction, int at, String kind, Form form) {
        instruction.setOpKind(at, OpKind.MEMORY);
        instruction.setSegmentPrefix(random.nextInt(8) == 0 ? Register.FS + random.nextInt(2) : Register.NONE);
        instruction.setMemoryDisplSize(Long.BYTES);
        if (kind.equals("mem_offs")) {
            instruction.setMemoryDisplacement64(number());
            return;
        }
        int shape = random.nextInt(8);
        boolean narrow = shape > 1 && random.nextInt(8) == 0;
        String general = narrow ? "r32" : "r64";
        instruction.setMemoryDisplacement64(Immediate.extend(number(), Integer.BYTES));
        instruction.setMemoryDisplSize(narrow ? Integer.BYTES : Long.BYTES);
        instruction.setMemoryBase(shape == 0 ? Register.NONE : shape == 1 ? Register.RIP : register(general, form));
        if (kind.contains("vsib") || random.nextBoolean()) {
            String vector = kind.substring(kind.length() - 1).toLowerCase(Locale.ROOT) + "mm";
            instruction.setMemoryIndex(register(kind.contains("vsib") ? vector : general, form));
            instruction.setMemoryIndexScale(1 << random.nextInt(4));
        }
    }
}
