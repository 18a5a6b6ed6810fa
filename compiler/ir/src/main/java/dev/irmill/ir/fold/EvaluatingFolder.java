package dev.irmill.ir.fold;

import dev.irmill.ir.DataLayout;
import dev.irmill.ir.Folder;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.IrBuilder;
import dev.irmill.ir.Value;
import org.jspecify.annotations.Nullable;

/** The folder of {@link IrBuilder#folding}. Passes name it themselves, which spares a search of the class path. */
public final class EvaluatingFolder implements Folder {
    @Override
    public @Nullable Value fold(Instruction instruction, DataLayout layout) {
        return ConstantFolder.fold(instruction, layout);
    }
}
