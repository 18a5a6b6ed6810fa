package dev.irmill.codegen.object;

import dev.irmill.ir.Constant;
import dev.irmill.ir.Function;
import dev.irmill.ir.Metadata;
import dev.irmill.ir.MetadataNode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The numbers by which a landing pad's selector names the types that a function catches.
 *
 * <p>Code compares the selector with {@code llvm.eh.typeid.for}, which becomes a constant long before the exception
 * table is written. The numbers given out are kept in the function's metadata, so that the table agrees with them.
 */
public final class TypeIds {
    private static final String KIND = "irmill.type_ids";

    private final Function function;
    private final List<Constant> types = new ArrayList<>();
    private final Map<Constant, Integer> ids = new HashMap<>();

    public TypeIds(Function function) {
        this.function = function;
        MetadataNode saved = function.metadata().get(KIND);
        for (Metadata entry : saved == null ? List.<Metadata>of() : saved.operands()) {
            idOf((Constant) ((Metadata.Wrapped) entry).value());
        }
    }

    /** The positive number of a type's descriptor. The null pointer stands for all types. */
    public int idOf(Constant type) {
        Integer known = ids.putIfAbsent(type, types.size() + 1);
        if (known != null) {
            return known;
        }
        types.add(type);
        return types.size();
    }

    /** Records the numbers given out so far. */
    public void save() {
        List<Metadata.Wrapped> entries =
                types.stream().map(Metadata.Wrapped::new).toList();
        function.setMetadata(function.metadata().with(KIND, MetadataNode.tuple(entries)));
    }

    List<Constant> types() {
        return types;
    }
}
