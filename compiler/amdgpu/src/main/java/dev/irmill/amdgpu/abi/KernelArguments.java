package dev.irmill.amdgpu.abi;

import dev.irmill.amdgpu.isa.Kernels;
import dev.irmill.amdgpu.isa.Space;
import dev.irmill.codegen.demand.Refusals;
import dev.irmill.ir.Argument;
import dev.irmill.ir.Attr;
import dev.irmill.ir.Block;
import dev.irmill.ir.DataLayout;
import dev.irmill.ir.Flags;
import dev.irmill.ir.Function;
import dev.irmill.ir.GepOffset;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.IrBuilder;
import dev.irmill.ir.MetadataNode;
import dev.irmill.ir.Names;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.PointerType;
import dev.irmill.ir.Type;
import dev.irmill.ir.UseLists;
import dev.irmill.ir.Value;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;

/** The layout of the block that the runtime fills with a kernel's arguments, the hidden ones after the declared. */
public final class KernelArguments {
    public static final String SEGMENT_POINTER = "llvm.amdgcn.kernarg.segment.ptr";
    public static final String PRINTF_FORMATS = "llvm.printf.fmts";
    private static final String HIDDEN_POINTER = "llvm.amdgcn.implicitarg.ptr";
    private static final int HIDDEN_BYTES = 256;
    private static final int HIDDEN_ALIGNMENT = 8;
    private static final int BASE_ALIGNMENT = 16;

    private record Hidden(String name, int offset, int size) {}

    /** Those from here on cost the runtime work, and are asked for only if the kernel may read them. */
    private static final int FIRST_SERVICE = 72;

    /** Those of code object versions 5 and 6. */
    private static final List<Hidden> HIDDEN = List.of(
            new Hidden("block_count_x", 0, 4),
            new Hidden("block_count_y", 4, 4),
            new Hidden("block_count_z", 8, 4),
            new Hidden("group_size_x", 12, 2),
            new Hidden("group_size_y", 14, 2),
            new Hidden("group_size_z", 16, 2),
            new Hidden("remainder_x", 18, 2),
            new Hidden("remainder_y", 20, 2),
            new Hidden("remainder_z", 22, 2),
            new Hidden("global_offset_x", 40, 8),
            new Hidden("global_offset_y", 48, 8),
            new Hidden("global_offset_z", 56, 8),
            new Hidden("grid_dims", 64, 2),
            new Hidden("printf_buffer", FIRST_SERVICE, 8),
            new Hidden("hostcall_buffer", 80, 8),
            new Hidden("multigrid_sync_arg", 88, 8),
            new Hidden("heap_v1", 96, 8),
            new Hidden("default_queue", 104, 8),
            new Hidden("completion_action", 112, 8),
            new Hidden("dynamic_lds_size", 120, 4),
            new Hidden("queue_ptr", 200, 8));

    private static final List<String> SPACE_NAMES =
            List.of("generic", "global", "region", "local", "constant", "private");

    private final Function kernel;
    private final Refusals refusals;
    private final DataLayout layout;
    private final List<Map<String, Object>> descriptions = new ArrayList<>();
    private long size;
    private long hiddenOffset;
    private long alignment = 4;

    private KernelArguments(Function kernel, Refusals refusals) {
        this.refusals = refusals;
        this.kernel = kernel;
        this.layout = kernel.module().layout();
    }

    /** Lays the arguments out, and replaces their uses by loads from the block. A function sees only the hidden ones. */
    public static KernelArguments lower(Function kernel, Callees callees, Refusals refusals) {
        KernelArguments arguments = new KernelArguments(kernel, refusals);
        IrBuilder builder =
                IrBuilder.exact(kernel.module()).before(kernel.entry().insertionPoint());
        Value block = builder.call(SEGMENT_POINTER, kernel.types().pointer(Space.CONSTANT_ADDRESS_SPACE));
        if (!Kernels.isKernel(kernel)) {
            callsForHidden(kernel).forEach(call -> call.replaceWith(block));
            return arguments;
        }
        for (Argument argument : kernel.arguments()) {
            arguments.lowerDeclared(argument, builder, block);
        }
        arguments.lowerHidden(builder, block, callees.hiddenBytes());
        return arguments;
    }

    /** The entries of the metadata's {@code .args}. */
    public List<Map<String, Object>> descriptions() {
        return descriptions;
    }

    /** Whole words, since scalar loads read no less. */
    public long size() {
        return DataLayout.alignUp(size, 4);
    }

    public long hiddenOffset() {
        return hiddenOffset;
    }

    public long alignment() {
        return alignment;
    }

    private void lowerDeclared(Argument argument, IrBuilder builder, Value block) {
        Type referenced = argument.attributes().type(Attr.BYREF);
        Type type = referenced != null ? referenced : argument.type();
        if (!type.isSized() || type.isScalable() || argument.attributes().has(Attr.BYVAL)) {
            boolean copied = argument.attributes().has(Attr.BYVAL);
            refusals.add(
                    copied ? "a byval argument of a kernel" : "the type " + type, kernel, copied ? "use byref" : "");
            argument.replaceWith(argument.type().poison());
            return;
        }
        boolean aligned = referenced != null && argument.attributes().has(Attr.ALIGN);
        long needed = aligned ? argument.attributes().number(Attr.ALIGN) : layout.abiAlignment(type);
        long offset = DataLayout.alignUp(size, needed);
        size = offset + layout.allocSize(type);
        alignment = Math.max(alignment, needed);
        descriptions.add(describe(argument, type, offset));
        if (!argument.isUnused()) {
            Value address = builder.offset(block, offset, Flags.INBOUNDS);
            argument.replaceWith(
                    referenced != null
                            ? builder.cast(Opcode.ADDRSPACECAST, address, argument.type())
                            : builder.load(type, address, DataLayout.alignmentAt(BASE_ALIGNMENT, offset)));
        }
    }

    private Map<String, Object> describe(Argument argument, Type type, long offset) {
        Map<String, Object> entry = new TreeMap<>(Map.of(".offset", offset, ".size", layout.allocSize(type)));
        String name = declared("name", argument);
        putText(entry, ".name", name.isEmpty() ? Objects.requireNonNullElse(argument.name(), "") : name);
        putText(entry, ".type_name", declared("type", argument));
        putText(entry, ".access", declared("access_qual", argument).replace("none", ""));
        for (String qualifier : declared("type_qual", argument).split(" ", -1)) {
            if (Set.of("const", "restrict", "volatile", "pipe").contains(qualifier)) {
                entry.put(".is_" + qualifier, true);
            }
        }
        String kind = entry.containsKey(".is_pipe") ? "pipe" : valueKind(declared("base_type", argument), type);
        entry.put(".value_kind", kind);
        if (type instanceof PointerType pointer
                && (kind.equals("global_buffer") || kind.equals("dynamic_shared_pointer"))) {
            if (Space.of(pointer) == null) {
                refusals.add("the type " + pointer, kernel, "");
            } else {
                entry.put(".address_space", SPACE_NAMES.get(pointer.addressSpace()));
            }
        }
        if (kind.equals("dynamic_shared_pointer")) {
            entry.put(".pointee_align", Math.max(1, argument.attributes().number(Attr.ALIGN)));
        }
        return entry;
    }

    private static String valueKind(String baseType, Type type) {
        if (baseType.matches("image[123]d\\w*_t")) {
            return "image";
        }
        if (baseType.equals("sampler_t") || baseType.equals("queue_t")) {
            return baseType.replace("_t", "");
        }
        if (!type.isPointer()) {
            return "by_value";
        }
        return Space.of(type) == Space.LDS ? "dynamic_shared_pointer" : "global_buffer";
    }

    private static void putText(Map<String, Object> entry, String key, String text) {
        if (!text.isEmpty()) {
            entry.put(key, Names.display(text));
        }
    }

    /** What the OpenCL front end noted of an argument; empty if nothing. */
    private String declared(String property, Argument argument) {
        MetadataNode node = kernel.metadata().get("kernel_arg_" + property);
        return node == null ? "" : Objects.requireNonNullElse(node.textAt(argument.index()), "");
    }

    private static List<Instruction> callsForHidden(Function kernel) {
        List<Instruction> calls = new ArrayList<>();
        for (Block home : kernel.blocks()) {
            for (Instruction at : home) {
                Function callee = at.calledFunction();
                if (callee != null && callee.name().equals(HIDDEN_POINTER)) {
                    calls.add(at);
                }
            }
        }
        return calls;
    }

    private void lowerHidden(IrBuilder builder, Value block, BitSet readByCallees) {
        List<Instruction> calls = callsForHidden(kernel);
        if (calls.isEmpty() && readByCallees.isEmpty()) {
            return;
        }
        long start = DataLayout.alignUp(size, HIDDEN_ALIGNMENT);
        size = start + Math.max(HIDDEN_BYTES, KernelSettings.first(kernel, "amdgpu-implicitarg-num-bytes"));
        alignment = Math.max(alignment, HIDDEN_ALIGNMENT);
        hiddenOffset = start;
        BitSet read = hiddenBytesReadBy(kernel);
        read.or(readByCallees);
        if (!kernel.module().namedMetadata().containsKey(PRINTF_FORMATS)) {
            read.clear(FIRST_SERVICE, FIRST_SERVICE + Long.BYTES); // without formats, a runtime has no printf buffer
        }
        for (Hidden hidden : HIDDEN) {
            if (hidden.offset < FIRST_SERVICE
                    || !read.get(hidden.offset, hidden.offset + hidden.size).isEmpty()) {
                descriptions.add(new TreeMap<>(Map.of(
                        ".offset",
                        start + hidden.offset,
                        ".size",
                        hidden.size,
                        ".value_kind",
                        "hidden_" + hidden.name)));
            }
        }
        Value address = builder.offset(block, start, Flags.INBOUNDS);
        calls.forEach(call -> call.replaceWith(address));
    }

    /** The hidden bytes that the kernel may read: all, unless each use is a load at a constant offset. */
    static BitSet hiddenBytesReadBy(Function kernel) {
        DataLayout layout = kernel.module().layout();
        List<Instruction> calls = callsForHidden(kernel);
        record Derived(Instruction pointer, long offset) {}
        UseLists users = new UseLists(kernel);
        BitSet read = new BitSet();
        Deque<Derived> work = new ArrayDeque<>();
        calls.forEach(call -> work.push(new Derived(call, 0)));
        while (!work.isEmpty()) {
            Derived derived = work.pop();
            for (int i = 0; i < users.count(derived.pointer); i++) {
                Instruction user = users.user(derived.pointer, i);
                GepOffset step = user.is(Opcode.GEP) ? GepOffset.of(user, layout) : null;
                if (step != null && step.isConstant()) {
                    work.push(new Derived(user, derived.offset + step.constant()));
                } else if (user.is(Opcode.LOAD) && derived.offset >= 0 && derived.offset < HIDDEN_BYTES) {
                    read.set((int) derived.offset, (int)
                            Math.min(HIDDEN_BYTES, derived.offset + layout.storeSize(user.type())));
                } else {
                    read.set(0, HIDDEN_BYTES);
                }
            }
        }
        return read;
    }
}
