package dev.irmill.amdgpu.abi;

import dev.irmill.amdgpu.isa.Kernels;
import dev.irmill.amdgpu.isa.Operands;
import dev.irmill.amdgpu.isa.Processor;
import dev.irmill.amdgpu.isa.Space;
import dev.irmill.codegen.demand.Refusals;
import dev.irmill.codegen.mir.Operand;
import dev.irmill.ir.Block;
import dev.irmill.ir.CompileException;
import dev.irmill.ir.Constant;
import dev.irmill.ir.ConstantInt;
import dev.irmill.ir.DataLayout;
import dev.irmill.ir.Function;
import dev.irmill.ir.GlobalVariable;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.MetadataNode;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Symbol;
import dev.irmill.ir.Value;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a kernel needs from its launch, or a function from its caller: arguments, initialized registers, and its objects
 * in LDS and scratch.
 *
 * <p>A function's frame has the arguments that came on the stack, then its objects, then its spills. The frame pointer
 * stands before the spills, so that their offsets are small and not negative.
 */
public final class KernelInterface {

    /** With {@code A5} in the data layout, the optimizer may assume that no private object is at address 0. */
    private static final int FIRST_PRIVATE_ADDRESS = 4;

    private static final int LEAST_INITIAL_SGPRS = 16;
    private static final int WIDEST_ACCESS = 16;

    private final Function kernel;
    private final Processor processor;
    private final KernelSettings settings;
    private final KernelArguments arguments;
    private final Refusals refusals;
    private final DataLayout layout;
    private final Set<Input> inputs = EnumSet.noneOf(Input.class);
    private final Callees callees;
    private final boolean calls;
    private final boolean growsStack;
    private final int frameStart;
    private final Map<Value, Long> addresses = new HashMap<>();
    private long ldsBytes;
    private long privateBytes;

    /** Surveys a legal kernel or function. One that is a kernel without calls has {@link Callees#NONE}. */
    public KernelInterface(
            Function kernel,
            Processor processor,
            KernelSettings settings,
            KernelArguments arguments,
            Callees callees,
            Refusals refusals) {
        this.kernel = kernel;
        this.processor = processor;
        this.settings = settings;
        this.arguments = arguments;
        this.refusals = refusals;
        this.layout = kernel.module().layout();
        this.callees = callees;
        this.calls = !Callees.callsIn(kernel).isEmpty();
        this.growsStack = FrameMarks.growsStack(kernel);
        if (isKernel()) {
            inputs.addAll(List.of(Input.GROUP_X, Input.ITEM_X));
        } else {
            privateBytes = Integer.BYTES
                    * (long) Math.max(0, FrameMarks.parameterWords(kernel) - Convention.ARGUMENT_REGISTERS);
        }
        if (calls || !isKernel()) {
            inputs.addAll(callees.inputs());
        }
        if (isKernel() && processor.generation().setsUpScratch()) {
            inputs.add(Input.SCRATCH_INIT); // whether it is needed shows only once registers are allocated
        }
        Set<GlobalVariable> shared = new LinkedHashSet<>();
        for (Block block : kernel.blocks()) {
            for (Instruction at : block) {
                survey(at, inputs, shared);
                if (at.is(Opcode.ALLOCA) && !at.isUnused()) {
                    placePrivate(at);
                }
            }
        }
        ldsBytes = settings.reservedLds();
        placeShared(new ArrayList<>(callees.variables()));
        callees.variables().forEach(shared::remove);
        placeShared(new ArrayList<>(shared));
        frameStart = isKernel() ? 0 : (int) DataLayout.alignUp(privateBytes, Convention.STACK_ALIGNMENT);
        privateBytes = Math.max(privateBytes, frameStart);
    }

    public boolean isKernel() {
        return Kernels.isKernel(kernel);
    }

    /** Whether it has a stack pointer. */
    public boolean usesStack() {
        return calls || growsStack || !isKernel();
    }

    /** Whether it allocates at run time. */
    public boolean growsStack() {
        return growsStack;
    }

    /** What each call must pass on. */
    public Set<Input> inputsOfCallees() {
        return callees.inputs();
    }

    /** How far the frame pointer is from the start of the frame. */
    public int frameStart() {
        return frameStart;
    }

    static void survey(Instruction instruction, Set<Input> inputs, Set<GlobalVariable> shared) {
        Function callee = instruction.calledFunction();
        Input input = callee == null ? null : Input.readBy(callee.name());
        if (input != null && !instruction.isUnused()) {
            inputs.add(input);
        }

        for (int i = 0; i < instruction.operandCount(); i++) {
            if (instruction.operand(i) instanceof Constant constant) {
                findShared(constant, shared);
            }
        }
    }

    private static void findShared(Constant constant, Set<GlobalVariable> shared) {
        if (constant instanceof Symbol symbol && symbol.addressSpace() == Space.LDS_ADDRESS_SPACE) {
            GlobalVariable variable = symbol.asVariable();
            if (variable != null) {
                shared.add(variable);
            }
        }
        constant.operands().forEach(operand -> findShared(operand, shared));
    }

    private void placePrivate(Instruction alloca) {
        ConstantInt count = (ConstantInt) alloca.operand(0);
        if (Space.of(alloca.type()) != Space.SCRATCH) {
            refusals.add("an alloca outside address space 5", kernel, "");
        }
        long address =
                DataLayout.alignUp(Math.max(privateBytes, isKernel() ? FIRST_PRIVATE_ADDRESS : 0), alloca.alignment());
        // A frame is not aligned for such an object, which is then moved up at run time.
        long slack = isKernel() ? 0 : Math.max(0, alloca.alignment() - Convention.STACK_ALIGNMENT);
        addresses.put(alloca, address);
        privateBytes = address + slack + capped(layout.allocSize(alloca.sourceType())) * capped(count.unsigned());
        if (!isKernel()) {
            privateBytes = Math.max(privateBytes, address + 1); // even an empty object needs a frame to be in
        }
        checkLimit(privateBytes, processor.generation().scratchPerLane(), "private memory");
    }

    private static long capped(long size) {
        return size < 0 ? Integer.MAX_VALUE : Math.min(size, Integer.MAX_VALUE);
    }

    /** The most aligned go first, to waste least. Arrays that are only declared all start where the launch adds LDS. */
    private void placeShared(List<GlobalVariable> variables) {
        variables.sort(Comparator.comparing((GlobalVariable variable) -> fixedAddress(variable) == null)
                .thenComparing(GlobalVariable::isDeclaration)
                .thenComparingLong(variable -> -alignmentOf(variable)));
        for (GlobalVariable variable : variables) {
            Constant initializer = variable.initializer();
            long size = capped(layout.allocSize(variable.valueType()));
            if (initializer == null ? size > 0 : !initializer.isUndefOrPoison()) {
                String construct =
                        initializer == null ? "an external LDS variable with a size" : "an initializer in LDS";
                refusals.add(construct, variable, "");
            }
            ConstantInt fixed = fixedAddress(variable);
            long address =
                    fixed != null ? capped(fixed.unsigned()) : DataLayout.alignUp(ldsBytes, alignmentOf(variable));
            addresses.put(variable.symbol(), address);
            ldsBytes = Math.max(ldsBytes, address + size);
        }
        checkLimit(ldsBytes, processor.ldsBytes(), "LDS");
    }

    /** Where an earlier tool has put a variable: the start of the range in which its address must lie. */
    private static @Nullable ConstantInt fixedAddress(GlobalVariable variable) {
        MetadataNode range = variable.metadata().get("absolute_symbol");
        ConstantInt start = range == null ? null : range.intAt(0);
        return start == null || start.signed() < 0 ? null : start;
    }

    /** Where that wastes nothing, a variable is aligned for the widest access. */
    private long alignmentOf(GlobalVariable variable) {
        long needed = variable.alignment() > 0 ? variable.alignment() : layout.abiAlignment(variable.valueType());
        return Math.max(needed, Math.min(WIDEST_ACCESS, Long.lowestOneBit(layout.allocSize(variable.valueType()))));
    }

    private void checkLimit(long bytes, int limit, String memory) {
        if (bytes > limit) {
            throw CompileException.limit("the kernel " + kernel + " needs " + bytes + " bytes of " + memory + ", and "
                    + processor.name() + " has " + limit);
        }
    }

    /** Adds words to each lane's private memory, and returns their distance from the frame pointer. */
    public int reserveScratch(int words) {
        long address = DataLayout.alignUp(privateBytes, 4);
        privateBytes = address + 4L * words;
        checkLimit(privateBytes, processor.generation().scratchPerLane(), "private memory");
        return (int) address - frameStart;
    }

    public Function kernel() {
        return kernel;
    }

    public KernelArguments arguments() {
        return arguments;
    }

    /** The address of an alloca or of a variable in LDS, within its segment. */
    public int addressOf(Value object) {
        return Objects.requireNonNull(addresses.get(object)).intValue();
    }

    public int ldsBytes() {
        return (int) DataLayout.alignUp(ldsBytes, 4);
    }

    public int privateBytes() {
        return (int)
                (usesStack()
                        ? DataLayout.alignUp(Math.max(privateBytes, 1), Convention.STACK_ALIGNMENT)
                        : DataLayout.alignUp(privateBytes, 4));
    }

    public boolean uses(Input input) {
        return inputs.contains(input);
    }

    /** How many of the three work-item ids the hardware supplies. */
    public int itemDimensions() {
        if (uses(Input.ITEM_Z)) {
            return 3;
        }
        return uses(Input.ITEM_Y) ? 2 : 1;
    }

    /** The user SGPRs, padded as the processor needs. The group ids follow them. */
    public int userSgprs() {
        int groupIds = count(Input.GROUP_X, Input.ITEM_X);
        int least = processor.has(Processor.Erratum.FEW_INITIAL_SGPRS) ? LEAST_INITIAL_SGPRS - groupIds : 0;
        return Math.max(2 * count(Input.DISPATCH_PTR, Input.GROUP_X), least);
    }

    public int initializedSgprs() {
        return scratchOffsetRegister() + (uses(Input.SCRATCH_INIT) && privateBytes() > 0 ? 1 : 0);
    }

    /** The SGPR that starts with the wave's offset from {@link Input#SCRATCH_INIT}. */
    public int scratchOffsetRegister() {
        return registerOf(Input.ITEM_X);
    }

    /** The SGPR that is kept for the addresses of spill slots that an instruction's offset cannot reach. */
    public int slotAddressRegister() {
        if (!isKernel()) {
            return Convention.SLOT_ADDRESS;
        }
        return uses(Input.SCRATCH_INIT) && !usesStack() ? registerOf(Input.SCRATCH_INIT) : settings.scalarLimit() - 1;
    }

    /** The SGPRs that no value may have. */
    public BitSet reservedSgprs() {
        BitSet reserved = new BitSet();
        reserved.set(slotAddressRegister());
        if (usesStack()) {
            reserved.set(Operand.index(Convention.STACK_POINTER));
        }
        if (usesStack() || uses(Input.SCRATCH_INIT)) {
            reserved.set(Operand.index(framePointer()));
        }
        return reserved;
    }

    /** In a kernel it is zero, and is there only for processors that need some address register. */
    public long framePointer() {
        return usesStack() ? Convention.FRAME_POINTER : Operands.physical(registerOf(Input.SCRATCH_INIT) + 1, 1);
    }

    /** The VGPR whose lanes hold spilled SGPRs, counted from 0. v0 starts with the ids of the work-items. */
    public int laneRegister(int index) {
        return usesStack() ? Convention.preservedVgpr(index) : Operands.FIRST_VGPR + 1 + index;
    }

    /** The first SGPR of an input. */
    public int registerOf(Input input) {
        return input.isUserSgpr() ? 2 * count(Input.DISPATCH_PTR, input) : userSgprs() + count(Input.GROUP_X, input);
    }

    private int count(Input from, Input before) {
        return (int) inputs.stream()
                .filter(input -> input.compareTo(from) >= 0 && input.compareTo(before) < 0)
                .count();
    }

    public KernelSettings settings() {
        return settings;
    }
}
