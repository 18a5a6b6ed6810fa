package dev.irmill.x86;

import dev.irmill.codegen.CodegenOptions;
import dev.irmill.codegen.mir.MachineFunction;
import dev.irmill.codegen.object.FunctionCode;
import dev.irmill.codegen.object.ObjectEmitter;
import dev.irmill.codegen.pass.MachineUnit;
import dev.irmill.codegen.regalloc.Pseudo;
import dev.irmill.codegen.regalloc.RegisterAllocator;
import dev.irmill.ir.Function;
import dev.irmill.ir.log.PassLog;
import dev.irmill.opt.machine.Subtarget;
import dev.irmill.x86.emit.ModuleAssembly;
import dev.irmill.x86.emit.RowCheck;
import dev.irmill.x86.finish.UpperHalves;
import dev.irmill.x86.frame.FrameLayout;
import dev.irmill.x86.isa.Op;
import dev.irmill.x86.rules.Rule;
import dev.irmill.x86.select.SelectedFunction;
import dev.irmill.x86.settings.ModuleSettings;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One function on its way through {@link X86Passes}, with what each pass leaves for later ones. */
final class X86Unit extends MachineUnit {
    private record Name(int opcode, String text) {}

    /** A cache, since each instruction's name goes into a fingerprint. Threads may race, as a name is immutable. */
    private static final @Nullable Name[] NAMES = new Name[4093];

    /** What all functions of a module share. */
    record Context(
            ModuleSettings settings,
            CodegenOptions options,
            boolean verifies,
            PassLog log,
            ObjectEmitter out,
            ModuleAssembly assembly,
            Consumer<Rule> ruleWatcher) {}

    final Context context;
    final Subtarget subtarget;
    boolean mergedTails;

    /** Null if the function needs no {@code vzeroupper}. */
    @Nullable
    UpperHalves upperHalves;

    private @Nullable SelectedFunction selected;
    private RegisterAllocator.@Nullable Result allocation;
    private @Nullable FrameLayout frame;
    private byte @Nullable [] bytes;

    X86Unit(Function source, Context context) {
        super(source);
        this.context = context;
        subtarget = context.settings().subtargetOf(source);
    }

    ModuleSettings settings() {
        return context.settings();
    }

    boolean isOptimizing() {
        return context.options().level() > 0;
    }

    FunctionCode out() {
        return context.out().begin(source());
    }

    SelectedFunction selected() {
        return Objects.requireNonNull(selected);
    }

    void setSelected(SelectedFunction selected) {
        this.selected = selected;
    }

    RegisterAllocator.Result allocation() {
        return Objects.requireNonNull(allocation);
    }

    void setAllocation(RegisterAllocator.Result allocation) {
        this.allocation = allocation;
    }

    FrameLayout frame() {
        return Objects.requireNonNull(frame);
    }

    void setFrame(FrameLayout frame) {
        this.frame = frame;
    }

    void setBytes(byte[] bytes) {
        this.bytes = bytes;
    }

    @Override
    public MachineFunction code() {
        return selected().function();
    }

    @Override
    protected long hashOfBytes() {
        if (bytes == null) {
            return 0;
        }
        long hash = bytes.length;
        for (byte next : bytes) {
            hash = mix(hash, Byte.toUnsignedInt(next));
        }
        return hash;
    }

    @Override
    protected long hashOfReferences(long hashOfBytes) {
        return out().hashOfReferences(hashOfBytes);
    }

    @Override
    protected String nameOf(int opcode) {
        if (opcode < 0) {
            return Pseudo.nameOf(opcode);
        }
        int slot = Math.floorMod(opcode, NAMES.length);
        Name known = NAMES[slot];
        if (known == null || known.opcode() != opcode) {
            known = new Name(opcode, Op.nameOf(opcode));
            NAMES[slot] = known;
        }
        return known.text();
    }

    @Override
    protected boolean isImplicit(int register) {
        return selected().recipes().contains(register);
    }

    @Override
    protected @Nullable String faultOf(int instruction) {
        return RowCheck.faultOf(code(), instruction, frame(), subtarget);
    }
}
