package dev.irmill.pipeline.demangle;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DemanglerTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            _Z3addii | add(int, int)
            _ZNK3geo5Shape4areaEv | geo::Shape::area() const
            _ZN3geo5ShapeC2ERKS0_ | geo::Shape::Shape(geo::Shape const&)
            _ZN3BoxIiED1Ev | Box<int>::~Box()
            _ZNSt6vectorIiSaIiEE9push_backEOi | std::vector<int, std::allocator<int>>::push_back(int&&)
            _Z5applyIJRicEEvDpOT_ | void apply<int&, char>(int&, char&&)
            _Z4nullIJEEvDpT_i | void null<>(int)
            _Z4callPFivEPA3_dM1AKFvvE | call(int (*)(), double (*) [3], void (A::*)() const)
            _ZN1AcvT_IiEEv | A::operator int<int>()
            _ZZ4mainENKUliE_clEi | main::'lambda'(int)::operator()(int) const
            _ZN12_GLOBAL__N_14nameB5cxx11Ev | (anonymous namespace)::name[abi:cxx11]()
            _Z3sumILi3ELb1EEDTplfp_Li1EEi | decltype((fp + 1)) sum<3, true>(int)
            _ZTVN3geo5ShapeE | vtable for geo::Shape
            _ZThn8_N1B1fEv | non-virtual thunk to B::f()
            _Z1fv.cold | f() (.cold)
            _Z4loadPU3AS1KDv4_f | load(float vector[4] const AS1*)
            _ZN4core3ptr13drop_in_place17h0123456789abcdefE | core::ptr::drop_in_place
            _ZN29_$LT$app..A$u20$as$u20$Eq$GT$2eq17h0123456789abcdefE | <app::A as Eq>::eq
            _RNvCs1a_3app4main | app::main
            _RINvNtC3app4util4sortRShKj3_EB4_ | app::util::sort::<&[u8], 3>
            _RNCNvMC3appNtB4_5Stack4push0 | <app::Stack>::push::{closure#0}
            """)
    void readsNamesAsTheirLanguagesWriteThem(String symbol, String name) {
        assertThat(Demangler.demangle(symbol)).isEqualTo(name);
        for (int length = 0; length < symbol.length(); length++) {
            assertThat(Demangler.demangle(symbol.substring(0, length))).isNotNull();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"main", "_Z", "_Z9short", "_Z1fS9_", "_Z1fIT_EvT_", "_Rest", "_RB_"})
    void leavesAllElseAsItIs(String symbol) {
        assertThat(Demangler.demangle(symbol)).isEqualTo(symbol);
    }

    @Test
    void givesUpOnNamesThatAreEndlesslyDeepOrLong() {
        String deep = "_Z1f" + "P".repeat(100_000) + "i";
        StringBuilder doubling = new StringBuilder("_Z1f1AIiE");
        for (int i = 0; i < 34; i++) {
            String previous = "S" + Integer.toString(i, 36).toUpperCase(Locale.ROOT) + "_";
            doubling.append("S_I").append(previous).append(previous).append('E');
        }

        assertThat(Demangler.demangle(deep)).isEqualTo(deep);
        assertThat(Demangler.demangle(doubling.toString())).isEqualTo(doubling.toString());
    }

    @Test
    void findsNamesInAListing() {
        assertThat(Demangler.namesIn("call void @_Z1fv(ptr @my_Zoo, ptr @_Zebra)"))
                .isEqualTo(Map.of("_Z1fv", "f()"));
    }
}
