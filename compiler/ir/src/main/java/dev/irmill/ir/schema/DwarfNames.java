package dev.irmill.ir.schema;

import dev.irmill.ir.Metadata;
import java.math.BigInteger;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;

/** The keywords for the common numbers in debug information. Any other is written as a number, which LLVM takes too. */
public final class DwarfNames {
    private static final String BAR = " | ";
    private static final int DIGITS_OF_ANY_LONG = 18;

    /** The keywords of one sort of field. */
    public record Table(Map<Long, Metadata.Literal> keywords, Map<String, Long> numbers) {
        /** What a keyword, a number or a set of them stands for. A keyword that is not here counts as 0. */
        public long numberOf(Metadata field) {
            String words = field instanceof Metadata.Literal literal ? literal.spelling() : "";
            long number = 0;
            for (int start = 0; start < words.length(); ) {
                int bar = words.indexOf(BAR, start);
                int end = bar < 0 ? words.length() : bar;
                number |= numberOf(words.substring(start, end));
                start = end + BAR.length();
            }
            return number;
        }

        private long numberOf(String word) {
            if (!Character.isDigit(word.charAt(0))) {
                return numbers.getOrDefault(word, 0L);
            }
            return word.length() <= DIGITS_OF_ANY_LONG ? Long.parseLong(word) : new BigInteger(word).longValue();
        }

        public Metadata.Literal spell(long number) {
            Metadata.Literal keyword = keywords.get(number);
            return keyword != null ? keyword : new Metadata.Literal(Long.toUnsignedString(number));
        }

        /** Spells a set of bits. Each name takes its bits, so one for several stands before those for its parts. */
        public Metadata.Literal spellFlags(long bits) {
            StringJoiner names = new StringJoiner(BAR);
            long left = bits;
            for (Map.Entry<Long, Metadata.Literal> flag : keywords.entrySet()) {
                if ((left & flag.getKey()) == flag.getKey()) {
                    names.add(flag.getValue().spelling());
                    left &= ~flag.getKey();
                }
            }
            if (left != 0 || bits == 0) {
                names.add(Long.toString(left));
            }
            return new Metadata.Literal(names.toString());
        }
    }

    public static final Table TAGS = table("DW_TAG_", """
            1 array_type 2 class_type 4 enumeration_type 8 imported_declaration d member f pointer_type
            10 reference_type 12 string_type 13 structure_type 16 typedef 17 union_type 1c inheritance
            1f ptr_to_member_type 24 base_type 26 const_type 2a friend 30 template_value_parameter 33 variant_part
            34 variable 35 volatile_type 37 restrict_type 3a imported_module 3b unspecified_type
            42 rvalue_reference_type 47 atomic_type 4106 GNU_template_template_param 4107 GNU_template_parameter_pack
            20 set_type 43 template_alias 4b immutable_type
            """);

    public static final Table ENCODINGS = table(
            "DW_ATE_",
            "1 address 2 boolean 3 complex_float 4 float 5 signed 6 signed_char 7 unsigned 8 unsigned_char 10 UTF");

    public static final Table LANGUAGES = table("DW_LANG_", """
            1 C89 2 C 4 C_plus_plus 8 Fortran90 c C99 e Fortran95 10 ObjC 11 ObjC_plus_plus 15 OpenCL 16 Go
            19 C_plus_plus_03 1a C_plus_plus_11 1c Rust 1d C11 1e Swift 1f Julia 21 C_plus_plus_14 27 Zig
            2a C_plus_plus_17 2b C_plus_plus_20 2c C17 30 HIP
            """);

    public static final Table VIRTUALITIES = table("DW_VIRTUALITY_", "1 virtual 2 pure_virtual");
    public static final Table CHECKSUMS = table("CSK_", "1 MD5 2 SHA1 3 SHA256");
    public static final Table EMISSION_KINDS =
            table("", "0 NoDebug 1 FullDebug 2 LineTablesOnly 3 DebugDirectivesOnly");
    public static final Table NAME_TABLES = table("", "0 Default 1 GNU 2 None 3 Apple");
    public static final Table FIXED_POINT_KINDS = table("", "0 Binary 1 Decimal 2 Rational");

    public static final Table FLAGS = table("DIFlag", """
            3 Public 1 Private 2 Protected 4 FwdDecl 20 Virtual 40 Artificial 80 Explicit 100 Prototyped
            400 ObjectPointer 800 Vector 1000 StaticMember 2000 LValueReference 4000 RValueReference
            8000 ExportSymbols 80000 BitField 100000 NoReturn 400000 TypePassByValue 800000 TypePassByReference
            1000000 EnumClass 2000000 Thunk 4000000 NonTrivial 20000000 AllCallsDescribed
            """);

    public static final Table SUBPROGRAM_FLAGS = table(
            "DISPFlag",
            "1 Virtual 2 PureVirtual 4 LocalToUnit 8 Definition 10 Optimized 100 MainSubprogram 200 Deleted");

    /** The operations of expressions, by how many arguments they take. */
    public static final List<Table> OPERATIONS = List.of(
            table("DW_OP_", """
                    6 deref 12 dup 14 over 16 swap 18 xderef 1a and 1b div 1c minus 1d mod 1e mul 1f neg 20 not 21 or
                    22 plus 24 shl 25 shr 26 shra 27 xor 29 eq 2a ge 2b gt 2c le 2d lt 2e ne 30 lit0
                    97 push_object_address 9f stack_value 1004 LLVM_implicit_pointer
                    """),
            table(
                    "DW_OP_",
                    "10 constu 11 consts 23 plus_uconst 94 deref_size 1002 LLVM_tag_offset 1003 LLVM_entry_value 1005 LLVM_arg"),
            table(
                    "DW_OP_",
                    "1000 LLVM_fragment 1001 LLVM_convert 1006 LLVM_extract_bits_sext 1007 LLVM_extract_bits_zext"));

    private DwarfNames() {}

    /** The entries are pairs of a number in hexadecimal and a name. */
    private static Table table(String prefix, String entries) {
        Map<Long, Metadata.Literal> keywords = new LinkedHashMap<>();
        Map<String, Long> numbers = new HashMap<>();
        String[] words = entries.strip().replace('\n', ' ').split(" ", -1);
        for (int i = 0; i < words.length; i += 2) {
            keywords.put(Long.parseLong(words[i], 16), new Metadata.Literal(prefix + words[i + 1]));
            numbers.put(prefix + words[i + 1], Long.parseLong(words[i], 16));
        }
        return new Table(keywords, numbers);
    }
}
