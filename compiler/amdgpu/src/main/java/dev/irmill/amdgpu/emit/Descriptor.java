package dev.irmill.amdgpu.emit;

import dev.irmill.amdgpu.abi.Input;
import dev.irmill.amdgpu.abi.KernelInterface;
import dev.irmill.amdgpu.isa.FloatMode;
import dev.irmill.amdgpu.isa.Generation;
import dev.irmill.amdgpu.isa.Processor;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;

/** The 64 bytes from which the command processor starts a kernel's waves, as a table of the assembler's fields. */
final class Descriptor {
    static final int SIZE = 64;
    static final String SUFFIX = ".kd";

    private static final int ENTRY_OFFSET = 16;
    private static final int RSRC3 = 44;
    private static final int RSRC1 = 48;
    private static final int RSRC2 = 52;
    private static final int PROPERTIES = 56;
    private static final int REGISTER_BLOCK = 8;
    private static final int CACHE_LINE = 128;

    /** A field in the word at a byte offset, with the value that its directive takes and the one that is stored. */
    record Field(String directive, int offset, int shift, int value, int stored) {}

    private final List<Field> fields = new ArrayList<>();

    Descriptor(KernelCode code) {
        KernelInterface kernel = code.kernel();
        Generation generation = code.processor().generation();
        add("group_segment_fixed_size", 0, 0, kernel.ldsBytes());
        add("private_segment_fixed_size", 4, 0, code.privateBytes());
        add("uses_dynamic_stack", PROPERTIES, 11, code.hasDynamicStack() ? 1 : 0);
        add("kernarg_size", 8, 0, Math.toIntExact(kernel.arguments().size()));
        add("user_sgpr_count", RSRC2, 1, kernel.userSgprs());
        for (Input input : Input.values()) {
            int used = kernel.uses(input) ? 1 : 0;
            if (input == Input.SCRATCH_INIT && !generation.setsUpScratch()) {
                continue;
            }
            if (input.isUserSgpr()) {
                add(input.directive(), PROPERTIES, 1 + input.ordinal(), used);
            } else if (!input.isItemId()) {
                add(input.directive(), RSRC2, 7 + input.ordinal() - Input.GROUP_X.ordinal(), used);
            }
        }
        add("system_vgpr_workitem_id", RSRC2, 11, kernel.itemDimensions() - 1);
        String scratch =
                generation.setsUpScratch() ? "system_sgpr_private_segment_wavefront_offset" : "enable_private_segment";
        add(scratch, RSRC2, 0, kernel.privateBytes() > 0 ? 1 : 0);
        addRegisters(code, generation);
        FloatMode mode = kernel.settings().mode();
        add("float_denorm_mode_32", RSRC1, 16, mode.denormals() & FloatMode.SINGLE);
        add("float_denorm_mode_16_64", RSRC1, 18, mode.denormals() >> FloatMode.FORMAT_BITS);
        if (generation != Generation.RDNA4) {
            add("dx10_clamp", RSRC1, 21, mode.dx10Clamp() ? 1 : 0);
            add("ieee_mode", RSRC1, 23, mode.ieee() ? 1 : 0);
        }
        if (!generation.isCdna()) {
            add("wavefront_size32", PROPERTIES, 10, 1);
            add("workgroup_processor_mode", RSRC1, 29, kernel.settings().spansProcessor() ? 1 : 0);
            add("memory_ordered", RSRC1, 30, 1);
            add("forward_progress", RSRC1, 31, 1);
            int mostLines = generation == Generation.RDNA4 ? 255 : 63;
            add("inst_pref_size", RSRC3, 4, Math.min(mostLines, Processor.divideUp(code.bytes().length, CACHE_LINE)));
        }
    }

    /** On RDNA every wave gets all SGPRs, and the descriptor does not count them. */
    private void addRegisters(KernelCode code, Generation generation) {
        fields.add(new Field("next_free_vgpr", RSRC1, 0, code.vgprs(), blocks(code.vgprs())));
        fields.add(new Field(
                "next_free_sgpr", RSRC1, 6, code.numberedSgprs(), generation.isCdna() ? blocks(code.sgprs()) : 0));
        fields.add(new Field("reserve_vcc", RSRC1, 0, code.usesVcc() ? 1 : 0, 0));
        if (generation.isCdna()) {
            int first = code.firstAccumulator();
            fields.add(new Field("accum_offset", RSRC3, 0, first, first / KernelCode.ACCUMULATOR_ALIGNMENT - 1));
        }
    }

    private static int blocks(int registers) {
        return Processor.divideUp(registers, REGISTER_BLOCK) - 1;
    }

    private void add(String directive, int offset, int shift, int value) {
        fields.add(new Field(directive, offset, shift, value, value));
    }

    List<Field> fields() {
        return fields;
    }

    /** The bytes, for code that starts so far after them. */
    byte[] encode(long distanceToEntry) {
        ByteBuffer bytes = ByteBuffer.allocate(SIZE).order(ByteOrder.LITTLE_ENDIAN);
        for (Field field : fields) {
            bytes.putInt(field.offset, bytes.getInt(field.offset) | field.stored << field.shift);
        }
        return bytes.putLong(ENTRY_OFFSET, distanceToEntry).array();
    }
}
