package dev.irmill.ir.bitcode;

import dev.irmill.ir.IrModule;
import dev.irmill.ir.schema.ReadLimits;
import java.util.ArrayList;
import java.util.List;

/** All that records name by number. */
record Tables(
        IrModule module,
        TypeTable types,
        AttributeTable attributes,
        ValueTable values,
        MetadataTable metadata,
        List<String> bundleTags,
        List<String> syncScopes) {

    static Tables of(IrModule module, ReadLimits limits) {
        TypeTable types = new TypeTable(module.types(), limits);
        ValueTable values = new ValueTable();
        MetadataTable metadata = new MetadataTable(module, types, values);
        return new Tables(
                module, types, new AttributeTable(types), values, metadata, new ArrayList<>(), new ArrayList<>());
    }
}
