package dev.irmill.amdgpu;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.irmill.amdgpu.isa.Operands;
import dev.irmill.amdgpu.regalloc.Allocator;
import dev.irmill.amdgpu.regalloc.WaveAllocationChecker;
import dev.irmill.codegen.mir.MachineFunction;
import dev.irmill.codegen.mir.Operand;
import dev.irmill.codegen.pass.CodeForm;
import dev.irmill.codegen.pass.MachinePass;
import dev.irmill.ir.CompileException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Every other test's allocation passes the checker. This one shows that a wrong allocation does not. */
class AllocationCheckerTest {
    private static final String KERNEL = """
            define amdgpu_kernel void @k(ptr addrspace(1) %out, i32 %factor) {
              %id = call i32 @llvm.amdgcn.workitem.id.x()
              %value = mul i32 %id, %factor
              %place = getelementptr i32, ptr addrspace(1) %out, i32 %id
              store i32 %value, ptr addrspace(1) %place
              ret void
            }
            """;

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void findsAResultInTheWrongRegister(boolean vector) {
        List<MachinePass<KernelUnit>> passes = new ArrayList<>(GpuPasses.TABLE);
        int allocation = passes.stream().map(MachinePass::name).toList().indexOf("amdgpu-regalloc");
        passes.set(allocation, MachinePass.lowering("wrong", CodeForm.EXPANDED, unit -> {
            WaveAllocationChecker checker = new WaveAllocationChecker(unit.wave());
            Allocator.run(unit.wave(), unit.kernel(), unit.job);
            checker.check();
            misplaceFirstResult(unit.code(), vector);
            assertThatThrownBy(checker::check).hasMessageContaining("an input is missing");
            throw CompileException.limit("checked");
        }));

        assertThatThrownBy(() -> Compilation.ofText(KERNEL, new AmdgpuBackend(passes)))
                .hasMessage("checked");
    }

    private static void misplaceFirstResult(MachineFunction code, boolean vector) {
        for (int instruction : code.blocks().get(0).code().toArray()) {
            long result = code.operand(instruction, 0);
            if (Operand.isDef(result) && Operands.isVgpr(result) == vector) {
                code.setOperand(instruction, 0, Operand.withIndex(result, Operand.index(result) + 40));
                return;
            }
        }
    }
}
