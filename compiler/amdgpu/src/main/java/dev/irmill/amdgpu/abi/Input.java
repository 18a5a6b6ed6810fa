package dev.irmill.amdgpu.abi;

import org.jspecify.annotations.Nullable;

/** What the hardware can put into a wave's registers before it starts, in the order in which it does. */
public enum Input {
    DISPATCH_PTR("llvm.amdgcn.dispatch.ptr", "user_sgpr_dispatch_ptr"),
    QUEUE_PTR("llvm.amdgcn.queue.ptr", "user_sgpr_queue_ptr"),
    KERNARG_PTR(KernelArguments.SEGMENT_POINTER, "user_sgpr_kernarg_segment_ptr"),
    DISPATCH_ID("llvm.amdgcn.dispatch.id", "user_sgpr_dispatch_id"),
    /** Where the scratch of the queue starts, on a processor whose kernels set theirs up. */
    SCRATCH_INIT("", "user_sgpr_flat_scratch_init"),
    GROUP_X("llvm.amdgcn.workgroup.id.x", "system_sgpr_workgroup_id_x"),
    GROUP_Y("llvm.amdgcn.workgroup.id.y", "system_sgpr_workgroup_id_y"),
    GROUP_Z("llvm.amdgcn.workgroup.id.z", "system_sgpr_workgroup_id_z"),
    /** The three share v0, ten bits each. */
    ITEM_X("llvm.amdgcn.workitem.id.x", ""),
    ITEM_Y("llvm.amdgcn.workitem.id.y", ""),
    ITEM_Z("llvm.amdgcn.workitem.id.z", "");

    private final String intrinsic;
    private final String directive;

    Input(String intrinsic, String directive) {
        this.intrinsic = intrinsic;
        this.directive = directive;
    }

    /** The input that an intrinsic of this name reads, if any. */
    public static @Nullable Input readBy(String name) {
        for (Input input : values()) {
            if (input != SCRATCH_INIT && input.intrinsic.equals(name)) {
                return input;
            }
        }
        return null;
    }

    /** The assembler's name for the descriptor's bit, without {@code .amdhsa_}. */
    public String directive() {
        return directive;
    }

    /** Whether it is one of the 64-bit values that the command processor supplies. */
    public boolean isUserSgpr() {
        return compareTo(GROUP_X) < 0;
    }

    public boolean isItemId() {
        return compareTo(ITEM_X) >= 0;
    }
}
