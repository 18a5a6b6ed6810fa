package dev.irmill.codegen.object;

import dev.irmill.ir.AttributeSet;
import dev.irmill.ir.Comdat;
import dev.irmill.ir.CompileException;
import dev.irmill.ir.Constant;
import dev.irmill.ir.ConstantBytes;
import dev.irmill.ir.Function;
import dev.irmill.ir.Global;
import dev.irmill.ir.GlobalVariable;
import dev.irmill.ir.IrModule;
import dev.irmill.ir.Metadata;
import dev.irmill.ir.MetadataNode;
import dev.irmill.ir.Symbol;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Chooses the section of each global, by the names and flags that the GNU tools expect. */
final class Sections {
    private static final int WRITABLE = Elf.SHF_ALLOC | Elf.SHF_WRITE;
    private static final int MERGEABLE = Elf.SHF_ALLOC | Elf.SHF_MERGE;
    private static final int LARGEST_MERGED_CONSTANT = 32;

    /** Only llvm-cov reads these, from the file, so they are not loaded. */
    private static final Set<String> COVERAGE_MAPS = Set.of("__llvm_covfun", "__llvm_covmap");

    /** The sorts of contents, each with its usual section. */
    enum Kind {
        TEXT(".text", Elf.SHT_PROGBITS, Elf.SHF_ALLOC | Elf.SHF_EXECINSTR),
        READ_ONLY_AFTER_RELOCATION(".data.rel.ro", Elf.SHT_PROGBITS, WRITABLE),
        READ_ONLY(".rodata", Elf.SHT_PROGBITS, Elf.SHF_ALLOC),
        DATA(".data", Elf.SHT_PROGBITS, WRITABLE),
        ZEROS(".bss", Elf.SHT_NOBITS, WRITABLE),
        LARGE_READ_ONLY(".lrodata", Elf.SHT_PROGBITS, Elf.SHF_ALLOC | Elf.SHF_X86_64_LARGE),
        LARGE_DATA(".ldata", Elf.SHT_PROGBITS, WRITABLE | Elf.SHF_X86_64_LARGE),
        LARGE_ZEROS(".lbss", Elf.SHT_NOBITS, WRITABLE | Elf.SHF_X86_64_LARGE),
        THREAD_DATA(".tdata", Elf.SHT_PROGBITS, WRITABLE | Elf.SHF_TLS),
        THREAD_ZEROS(".tbss", Elf.SHT_NOBITS, WRITABLE | Elf.SHF_TLS),
        EXCEPTIONS(".gcc_except_table", Elf.SHT_PROGBITS, Elf.SHF_ALLOC),
        CONSTRUCTORS(".init_array", Elf.SHT_INIT_ARRAY, WRITABLE),
        DESTRUCTORS(".fini_array", Elf.SHT_FINI_ARRAY, WRITABLE),
        EARLY_CONSTRUCTORS(".preinit_array", Elf.SHT_PREINIT_ARRAY, WRITABLE),
        NOTE(".note", Elf.SHT_NOTE, Elf.SHF_ALLOC);

        final String prefix;
        final int type;
        final int flags;

        Kind(String prefix, int type, int flags) {
            this.prefix = prefix;
            this.type = type;
            this.flags = flags;
        }

        boolean covers(String name) {
            return name.equals(prefix) || name.startsWith(prefix + ".");
        }
    }

    private record Key(
            String name,
            Section.@Nullable Group group,
            @Nullable Label link,
            long unique) {
        Key(String name, Section.@Nullable Group group, @Nullable Label link) {
            this(name, group, link, Assembled.SectionName.NOT_UNIQUE);
        }
    }

    private final IrModule module;
    private final OwnSections own;
    private final Labels labels;
    private final CodeModel model;

    private final Map<Key, Section> sections = new HashMap<>();
    private final Map<String, Section.Group> groups = new HashMap<>();
    private final Set<Constant> retained = new HashSet<>();

    Sections(IrModule module, OwnSections own, Labels labels) {
        this.module = module;
        this.own = own;
        this.labels = labels;
        this.model = CodeModel.of(module);

        Symbol used = module.findSymbol("llvm.used");
        if (used != null && used.global() instanceof GlobalVariable list && list.initializer() != null) {
            retained.addAll(list.initializer().operands());
        }
    }

    /** The section of this name and group. It has the flags of all that ask for it, so they ask before it is used. */
    Section get(String name, int type, int flags, int entrySize, Section.@Nullable Group group) {
        return get(new Key(name, group, null), type, flags, entrySize);
    }

    private Section get(Key key, int type, int flags, int entrySize) {
        Section section =
                sections.computeIfAbsent(key, unused -> new Section(key.name(), type, flags, entrySize, key.group()));
        section.flags |= flags;
        section.link = key.link();
        if (section.type == Elf.SHT_NOBITS) {
            section.type = type;
        }
        return section;
    }

    /** A writable section that the linker keeps for as long as it keeps a global. */
    Section keptWith(Global owner, String name) {
        Key key = new Key(name, groupOf(owner), labels.of(owner.symbol()));
        return get(key, Elf.SHT_PROGBITS, WRITABLE | Elf.SHF_LINK_ORDER, 0);
    }

    Section get(Kind kind, String suffix, Section.@Nullable Group group) {
        return get(kind.prefix + suffix, kind.type, kind.flags, 0, group);
    }

    /** A section that is not loaded. */
    Section unloaded(String name) {
        return get(name, Elf.SHT_PROGBITS, 0, 0, null);
    }

    /** A section of strings that is not loaded, of which the linker keeps one copy each. */
    Section strings(String name, int type) {
        return get(name, type, Elf.SHF_MERGE | Elf.SHF_STRINGS, 1, null);
    }

    /** Where a function's tables go: into its group, so that they are dropped with it. */
    Section beside(Global owner, Kind kind) {
        Section.Group group = groupOf(owner);
        boolean shared = group == null && !own.covers(owner);
        return get(kind, shared ? "" : "." + labels.of(owner.symbol()).name, group);
    }

    /** The section for constants of this size, of which the linker keeps one copy each. */
    Section constants(int size) {
        if (size < Integer.BYTES || size > LARGEST_MERGED_CONSTANT) {
            return get(Kind.READ_ONLY, "", null);
        }
        return get(".rodata.cst" + size, Elf.SHT_PROGBITS, MERGEABLE, size, null);
    }

    Section.@Nullable Group groupOf(Global global) {
        Comdat comdat = global.comdat();
        return comdat == null ? null : groups.computeIfAbsent(comdat.name(), name -> newGroup(comdat));
    }

    private Section.Group newGroup(Comdat comdat) {
        boolean deduplicated = comdat.selection() == Comdat.Selection.ANY;
        if (!deduplicated && comdat.selection() != Comdat.Selection.NODEDUPLICATE) {
            String selection = comdat.selection().name().toLowerCase(Locale.ROOT);
            throw CompileException.unsupported("the comdat selection '" + selection + "'", null, "ELF has none such");
        }
        return newGroup(comdat.name(), deduplicated);
    }

    private Section.Group newGroup(String name, boolean deduplicated) {
        Symbol key = module.findSymbol(name);
        Label defined = key != null && labels.isDefined(key.global()) ? labels.of(key) : null;
        defined = labels.isDefinedByAssembly(name) ? labels.named(name) : defined;
        return new Section.Group(defined != null && !defined.temporary ? defined : new Label(name), deduplicated);
    }

    /** The section that assembly names. */
    Section get(Assembled.SectionName wanted) {
        Assembled.Group named = wanted.group();
        Section.Group group = named == null
                ? null
                : groups.computeIfAbsent(named.signature(), name -> newGroup(name, named.deduplicated()));
        Label link = wanted.link() == null ? null : labels.named(wanted.link());
        return get(
                new Key(wanted.name(), group, link, wanted.unique()),
                wanted.type(),
                wanted.flags(),
                wanted.entrySize());
    }

    /** How assembly would name a function's section. */
    Assembled.SectionName nameOf(Function function) {
        Section section = of(function, 1);
        Section.Group group = section.group;
        return new Assembled.SectionName(
                section.name,
                section.type,
                section.flags & ~Elf.SHF_GROUP,
                section.entrySize,
                group == null ? null : new Assembled.Group(group.signature.name, group.deduplicated),
                section.link == null ? null : section.link.name,
                Assembled.SectionName.NOT_UNIQUE);
    }

    static Assembled.SectionName usual(String name) {
        Kind kind = switch (name) {
            case ".init", ".fini" -> Kind.TEXT;
            case ".rodata1", ".eh_frame" -> Kind.READ_ONLY;
            case ".data1", ".ctors", ".dtors" -> Kind.DATA;
            case ".note.GNU-stack" -> null;
            default ->
                Arrays.stream(Kind.values())
                        .filter(known -> known.covers(name))
                        .findFirst()
                        .orElse(null);
        };
        boolean comment = name.equals(".comment");
        int flags = comment ? Elf.SHF_MERGE | Elf.SHF_STRINGS : kind == null || kind == Kind.NOTE ? 0 : kind.flags;
        int type = kind == null ? Elf.SHT_PROGBITS : kind.type;
        return new Assembled.SectionName(
                name, type, flags, comment ? 1 : 0, null, null, Assembled.SectionName.NOT_UNIQUE);
    }

    /** Whether a global says where it goes. All such must be asked about before any is written. */
    boolean isPlacedByName(Global global) {
        return global.section() != null
                || (global instanceof GlobalVariable variable
                        && !variable.attributes().isEmpty());
    }

    /** The section of a defined function or variable. */
    Section of(Global global, long alignment) {
        Kind kind = global instanceof GlobalVariable variable ? kindOf(variable) : Kind.TEXT;
        Section.Group group = groupOf(global);
        MetadataNode associated = global.metadata().get("associated");
        Label link = associated == null ? null : labelIn(associated);
        int extra = (retained.contains(global.symbol()) ? Elf.SHF_GNU_RETAIN : 0)
                | (associated == null ? 0 : Elf.SHF_LINK_ORDER);
        String name = global.section();
        if (name != null && !name.isEmpty()) {
            return global.metadata().has("exclude")
                    ? get(new Key(name, group, null), excludedType(name), Elf.SHF_EXCLUDE, 0)
                    : named(new Key(name, group, link), Elf.SHT_PROGBITS, kind.flags | extra);
        }
        name = pragmaSection(global, kind);
        if (name != null) {
            return named(new Key(name, group, link), kind.type, kind.flags | extra);
        }
        if (global instanceof GlobalVariable variable && model.isLarge(variable)) {
            kind = largeKind(kind);
        }
        boolean apart = group != null || extra != 0;
        if (!apart && kind == Kind.READ_ONLY && global.unnamedAddress() == Global.UnnamedAddress.GLOBAL) {
            Section merged = mergeable((GlobalVariable) global, alignment);
            if (merged != null) {
                return merged;
            }
        }
        if (apart || own.covers(global)) {
            Key key = new Key(kind.prefix + "." + labels.of(global.symbol()).name, group, link);
            return get(key, kind.type, kind.flags | extra, 0);
        }
        return get(kind, "", null);
    }

    /** What the loader relocates stays where it can then be made read-only. */
    private static Kind largeKind(Kind kind) {
        return switch (kind) {
            case READ_ONLY -> Kind.LARGE_READ_ONLY;
            case DATA -> Kind.LARGE_DATA;
            case ZEROS -> Kind.LARGE_ZEROS;
            default -> kind;
        };
    }

    /** Where a function's code finds its data of a kind. Under the large code model only its own section is near. */
    Section near(Function function, Section usual) {
        return model.large() ? of(function, 1) : usual;
    }

    /** The label of the global that {@code !associated} names; null if that is gone, or in another object. */
    private @Nullable Label labelIn(MetadataNode associated) {
        if (associated.operands().isEmpty() || !(associated.operands().get(0) instanceof Metadata.Wrapped wrapped)) {
            return null;
        }
        Address address = wrapped.valueIn(null) instanceof Constant value ? Address.of(value, module.layout()) : null;
        boolean here = address != null && address.base() instanceof Symbol symbol && labels.isDefined(symbol.global());
        return address != null && here ? labels.of(Objects.requireNonNull(address.base())) : null;
    }

    /** The section that {@code #pragma clang section} gives to contents of this kind, if any. */
    private static @Nullable String pragmaSection(Global global, Kind kind) {
        AttributeSet attributes = global instanceof GlobalVariable variable
                ? variable.attributes()
                : ((Function) global).attributes().function();
        String name = switch (kind) {
            case TEXT -> attributes.string("implicit-section-name");
            case READ_ONLY -> attributes.string("rodata-section");
            case READ_ONLY_AFTER_RELOCATION -> attributes.string("relro-section");
            case DATA -> attributes.string("data-section");
            case ZEROS -> attributes.string("bss-section");
            default -> null;
        };
        return name == null || name.isEmpty() ? null : name;
    }

    private static int excludedType(String name) {
        return switch (name) {
            case ".llvm.offloading" -> Elf.SHT_LLVM_OFFLOADING;
            case ".llvm.lto" -> Elf.SHT_LLVM_LTO;
            default -> Elf.SHT_PROGBITS;
        };
    }

    /** A name that the GNU tools know decides the type, and adds to the flags. */
    private Section named(Key key, int type, int flags) {
        if (COVERAGE_MAPS.contains(key.name())) {
            return get(key, type, flags & Elf.SHF_GNU_RETAIN, 0);
        }
        for (Kind kind : Kind.values()) {
            if (kind.covers(key.name())) {
                return get(key, kind.type, kind.flags | flags, 0);
            }
        }
        return get(key, type, flags, 0);
    }

    private Kind kindOf(GlobalVariable variable) {
        Constant initializer = Objects.requireNonNull(variable.initializer());
        if (variable.threadLocal() != Global.ThreadLocalMode.NONE) {
            return Initializer.isBlank(initializer) ? Kind.THREAD_ZEROS : Kind.THREAD_DATA;
        }
        if (!variable.isConstant()) {
            return Initializer.isBlank(initializer) ? Kind.ZEROS : Kind.DATA;
        }
        // Even at a fixed address the loader may have to fill in a symbol, such as a weak one.
        boolean relocated = Initializer.hasAddress(initializer, module.layout(), true);
        return relocated ? Kind.READ_ONLY_AFTER_RELOCATION : Kind.READ_ONLY;
    }

    private @Nullable Section mergeable(GlobalVariable variable, long alignment) {
        Constant initializer = Objects.requireNonNull(variable.initializer());
        if (!variable.linkage().isLocal()) {
            return null;
        }
        if (initializer instanceof ConstantBytes text && isOneString(text.bytes())) {
            return get(".rodata.str1." + alignment, Elf.SHT_PROGBITS, MERGEABLE | Elf.SHF_STRINGS, 1, null);
        }
        long size = module.layout().allocSize(initializer.type());
        boolean fits = Long.bitCount(size) == 1 && size <= LARGEST_MERGED_CONSTANT && alignment <= size;
        return fits && !Initializer.hasAddress(initializer, module.layout(), false) ? constants((int) size) : null;
    }

    private static boolean isOneString(byte[] bytes) {
        for (int i = 0; i < bytes.length - 1; i++) {
            if (bytes[i] == 0) {
                return false;
            }
        }
        return bytes[bytes.length - 1] == 0;
    }
}
