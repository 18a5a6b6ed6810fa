package dev.irmill.ir.bitcode;

import dev.irmill.ir.CompileException;
import dev.irmill.ir.Function;
import dev.irmill.ir.IrModule;
import dev.irmill.ir.Job;
import dev.irmill.ir.schema.ReadLimits;
import dev.irmill.ir.upgrade.Upgrades;
import java.util.List;

/** Reads the block that holds a module. */
final class ModuleReader {
    private static final int VERSION = 1;
    private static final int TRIPLE = 2;
    private static final int DATA_LAYOUT = 3;
    private static final int ASM = 4;
    private static final int SECTION_NAME = 5;
    private static final int VARIABLE = 7;
    private static final int FUNCTION = 8;
    private static final int COLLECTOR_NAME = 11;
    private static final int COMDAT = 12;
    private static final int ALIAS = 14;
    private static final int SOURCE_FILE_NAME = 16;
    private static final int IFUNC = 18;

    /** The version in which names are in the table of strings: that of LLVM 5 and later. */
    private static final int KNOWN_VERSION = 2;

    private final Cursor cursor;
    private final Upgrades upgrades;
    private final Tables tables;
    private final GlobalReader globals;
    private final ConstantReader constants;
    private final BodyReader bodies;

    ModuleReader(Cursor cursor, byte[] strings, Upgrades upgrades, ReadLimits limits, Job job) {
        this.cursor = cursor;
        this.upgrades = upgrades;
        this.tables = Tables.of(upgrades.module(), limits);
        this.globals = new GlobalReader(tables, strings);
        this.constants = new ConstantReader(tables.types(), tables.values(), upgrades.expressions(), limits);
        this.bodies = new BodyReader(cursor, tables, constants, job);
    }

    void read() {
        upgrades.modernizeLayout();
        cursor.enter();
        for (Cursor.Entry entry = cursor.next(); entry != Cursor.Entry.END; entry = cursor.next()) {
            if (entry == Cursor.Entry.RECORD) {
                readRecord(cursor.fields);
            } else {
                readBlock();
            }
        }
        globals.finish();
        tables.values().finish();
    }

    private void readRecord(Fields fields) {
        IrModule module = tables.module();
        switch (fields.code) {
            case VERSION -> {
                long version = fields.take();
                if (version != KNOWN_VERSION) {
                    String age = version < KNOWN_VERSION ? "from before LLVM 5" : "from a newer LLVM than 22";
                    throw CompileException.unsupported("the bitcode is " + age);
                }
            }
            case TRIPLE -> upgrades.setTriple(fields.takeRestAsString());
            case DATA_LAYOUT -> upgrades.setLayout(fields.takeRestAsString());
            case SOURCE_FILE_NAME -> module.setSourceFileName(fields.takeRestAsString());
            case ASM -> {
                String asm = fields.takeRestAsString();
                module.setInlineAsm(asm.isEmpty() || asm.endsWith("\n") ? asm : asm + "\n");
            }
            case SECTION_NAME -> globals.sections.add(fields.takeRestAsString());
            case COLLECTOR_NAME -> globals.collectors.add(fields.takeRestAsString());
            case COMDAT -> globals.readComdat(fields);
            case VARIABLE -> globals.readVariable(fields);
            case FUNCTION -> globals.readFunction(fields);
            case ALIAS, IFUNC -> globals.readAlias(fields, fields.code == IFUNC);
            default -> {} // offsets and hashes, which describe the file and not the module
        }
    }

    private void readBlock() {
        switch ((int) cursor.blockId) {
            case Blocks.TYPES -> tables.types().read(cursor);
            case Blocks.ATTRIBUTE_GROUPS -> tables.attributes().readGroups(cursor);
            case Blocks.ATTRIBUTE_LISTS -> tables.attributes().readLists(cursor);
            case Blocks.CONSTANTS -> constants.read(cursor);
            case Blocks.METADATA, Blocks.METADATA_KINDS -> tables.metadata().read(cursor);
            case Blocks.BUNDLE_TAGS -> readStrings(tables.bundleTags());
            case Blocks.SYNC_SCOPES -> readStrings(tables.syncScopes());
            case Blocks.FUNCTION -> {
                Function function = globals.awaitingBodies.poll();
                if (function == null) {
                    throw Bits.malformed("a body belongs to no function");
                }
                bodies.read(function);
            }
            default -> cursor.skip();
        }
    }

    private void readStrings(List<String> strings) {
        cursor.enter();
        while (cursor.nextRecord()) {
            strings.add(cursor.fields.takeRestAsString());
        }
    }
}
