package dev.irmill.amdgpu;

import dev.irmill.amdgpu.abi.Callees;
import dev.irmill.amdgpu.abi.KernelArguments;
import dev.irmill.amdgpu.abi.KernelInterface;
import dev.irmill.amdgpu.abi.KernelSettings;
import dev.irmill.amdgpu.emit.KernelCode;
import dev.irmill.amdgpu.isa.Op;
import dev.irmill.amdgpu.isa.Processor;
import dev.irmill.amdgpu.isa.RowCheck;
import dev.irmill.amdgpu.isa.WaveCode;
import dev.irmill.amdgpu.regalloc.Allocator;
import dev.irmill.codegen.mir.MachineFunction;
import dev.irmill.codegen.pass.MachineUnit;
import dev.irmill.ir.Function;
import dev.irmill.ir.Job;
import dev.irmill.ir.log.PassLog;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One kernel or function on its way through {@link GpuPasses}, with what each pass leaves for later ones. */
final class KernelUnit extends MachineUnit {
    private static final long FNV_OFFSET = 0xcbf29ce484222325L;
    private static final Op[] OPS = Op.values();

    final KernelSettings settings;
    final Callees callees;
    final Processor processor;
    final PassLog log;
    final Job job;
    final boolean verifies;
    private @Nullable KernelArguments arguments;
    private @Nullable KernelInterface kernel;
    private @Nullable WaveCode wave;
    private Allocator.@Nullable Spills spills;
    private @Nullable KernelCode result;

    KernelUnit(
            Function source,
            KernelSettings settings,
            Callees callees,
            Processor processor,
            PassLog log,
            Job job,
            boolean verifies) {
        super(source);
        this.verifies = verifies;
        this.processor = processor;
        this.log = log;
        this.job = job;
        this.settings = settings;
        this.callees = callees;
    }

    KernelArguments arguments() {
        return Objects.requireNonNull(arguments);
    }

    void setArguments(KernelArguments arguments) {
        this.arguments = arguments;
    }

    KernelInterface kernel() {
        return Objects.requireNonNull(kernel);
    }

    WaveCode wave() {
        return Objects.requireNonNull(wave);
    }

    void setSelected(KernelInterface kernel, WaveCode wave) {
        this.kernel = kernel;
        this.wave = wave;
    }

    Allocator.Spills spills() {
        return Objects.requireNonNull(spills);
    }

    void setSpills(Allocator.Spills spills) {
        this.spills = spills;
    }

    KernelCode result() {
        return Objects.requireNonNull(result);
    }

    void setResult(KernelCode result) {
        this.result = result;
    }

    @Override
    public MachineFunction code() {
        return wave().code();
    }

    @Override
    protected long hashOfBytes() {
        if (result == null) {
            return 0;
        }
        long hash = FNV_OFFSET;
        for (byte next : result.bytes()) {
            hash = mix(hash, next);
        }
        return hash;
    }

    @Override
    protected long hashOfReferences(long hashOfBytes) {
        return result().hashOfReferences(hashOfBytes);
    }

    @Override
    protected String nameOf(int opcode) {
        return OPS[opcode].mnemonic();
    }

    /** Even what the hardware leaves in a register is written, by {@link Op#DEFINE}. */
    @Override
    protected boolean isImplicit(int register) {
        return false;
    }

    @Override
    protected @Nullable String faultOf(int instruction) {
        return RowCheck.faultOf(wave(), instruction);
    }
}
