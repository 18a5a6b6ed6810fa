package dev.irmill.amdgpu.emulator;

import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;

/** Gives the instructions of gfx9 and gfx12 the names that gfx11 has for them. */
final class Spellings {
    private record Rule(Pattern pattern, String replacement) {}

    private static final List<Rule> RULES = """
            _(e32|e64|sdwa|dpp)(?=_dpp|$)        |
            ^v_dual_                             | v_
            _andn2_                              | _and_not1_
            _andn1_                              | _and_not0_
            _orn2_                               | _or_not1_
            _(flbit_i32_b|ffbh_u)(32|64)         | _clz_i32_u$2
            _(ff1_i32|ffbl)_b                    | _ctz_i32_b
            _(flbit|ffbh)_i32$                   | _cls_i32
            ^v_(add|sub|subrev)_u(16|32)$        | v_$1_nc_u$2
            ^v_(add|sub)[cb](rev)?_co_           | v_$1$2_co_ci_
            ^v_cvt_pkrtz                         | v_cvt_pk_rtz
            ^s_add_co_ci_                        | s_addc_
            ^s_sub_co_ci_                        | s_subb_
            ^(s_add|s_addk|s_sub|v_mad)_co_      | $1_
            _num_f                               | _f
            ^s_wait_alu                          | s_waitcnt_depctr
            ^ds_(read|write)2(st64)?_            | ds_$1_2addr_$2_
            _st64_                               | _stride64_
            __                                   | _
            ^ds_read                             | ds_load
            ^ds_write                            | ds_store
            ^ds_wrxchg                           | ds_storexchg
            _dword$                              | _b32
            _dwordx2$                            | _b64
            _dwordx3$                            | _b96
            _dwordx4$                            | _b128
            _dwordx8$                            | _b256
            _dwordx16$                           | _b512
            (load)_ubyte                         | $1_u8
            (load)_sbyte                         | $1_i8
            (load)_ushort                        | $1_u16
            (load)_sshort                        | $1_i16
            (load|store)_byte                    | $1_b8
            (load|store)_short                   | $1_b16
            _atomic_s(min|max)$                  | _atomic_$1_i32
            _atomic_s(min|max)_x2$               | _atomic_$1_i64
            _atomic_u?([a-z]+)$                  | _atomic_$1_u32
            _atomic_u?([a-z]+)_x2$               | _atomic_$1_u64
            """.lines()
            .map(line -> line.split(" +\\| ?", -1))
            .map(cells -> new Rule(Pattern.compile(cells[0]), cells[1]))
            .toList();

    private static final Map<String, String> KNOWN = new ConcurrentHashMap<>();

    private Spellings() {}

    static String canonical(String mnemonic) {
        return KNOWN.computeIfAbsent(mnemonic, Spellings::rewrite);
    }

    private static String rewrite(String mnemonic) {
        String name = mnemonic;
        for (Rule rule : RULES) {
            name = rule.pattern.matcher(name).replaceAll(rule.replacement);
        }
        return name;
    }
}
