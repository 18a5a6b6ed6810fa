package dev.irmill.amdgpu;

import static org.assertj.core.api.Assertions.assertThat;

import dev.irmill.amdgpu.emulator.Dispatch;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Subnormal numbers, signaling NaNs and the accuracy of elementary functions, as the emulator sees them. */
class FloatModesTest {
    private static final String FLUSH = "\"denormal-fp-math-f32\"=\"preserve-sign,preserve-sign\"";
    private static final int SAMPLES = 4096;

    /** Computes {@code %y} from each float {@code %x} and its successor {@code %z}. */
    private static float[] map(String attributes, String body, float[] inputs) throws IOException {
        Compilation compiled =
                Compilation.ofText("""
                define amdgpu_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %in) ATTRIBUTES {
                  %group = call i32 @llvm.amdgcn.workgroup.id.x()
                  %item = call i32 @llvm.amdgcn.workitem.id.x()
                  %first = mul i32 %group, 32
                  %i = add i32 %first, %item
                  %from = getelementptr float, ptr addrspace(1) %in, i32 %i
                  %next = getelementptr float, ptr addrspace(1) %from, i32 1
                  %x = load float, ptr addrspace(1) %from
                  %z = load float, ptr addrspace(1) %next
                  BODY
                  %to = getelementptr float, ptr addrspace(1) %out, i32 %i
                  store float %y, ptr addrspace(1) %to
                  ret void
                }""".replace("ATTRIBUTES", attributes).replace("BODY", body));
        ByteBuffer in = ByteBuffer.allocate(4 * inputs.length + 4).order(ByteOrder.LITTLE_ENDIAN);
        ByteBuffer out = ByteBuffer.allocate(4 * inputs.length).order(ByteOrder.LITTLE_ENDIAN);
        in.asFloatBuffer().put(inputs);
        Dispatch.Shape shape = new Dispatch.Shape(List.of(inputs.length, 1, 1), List.of(32, 1, 1));
        new Dispatch(compiled.loadChecked(), "k", shape).run(out.array(), in.array());
        float[] results = new float[inputs.length];
        out.asFloatBuffer().get(results);
        return results;
    }

    /** The edges, the float that is nearest to a multiple of π/2, and then any bits and everyday sizes by turns. */
    private static float[] samples() {
        float[] edges = {
            0,
            -0f,
            1,
            0.5f,
            Float.MIN_VALUE,
            Float.MIN_NORMAL,
            Float.MAX_VALUE,
            Float.NaN,
            Float.POSITIVE_INFINITY,
            Float.NEGATIVE_INFINITY,
            (float) Math.PI,
            (float) -Math.PI / 2,
            16_367_173 * 0x1p72f
        };
        float[] samples = Arrays.copyOf(edges, SAMPLES);
        SplittableRandom random = new SplittableRandom(16);
        for (int i = edges.length; i < SAMPLES; i++) {
            samples[i] = i % 4 < 2 ? Float.intBitsToFloat(random.nextInt()) : (float) random.nextDouble(-150, 150);
        }
        return samples;
    }

    private static float flush(float value) {
        return Math.abs(value) < Float.MIN_NORMAL ? Math.copySign(0, value) : value;
    }

    private static double exact(String function, double x) {
        return switch (function) {
            case "exp" -> Math.exp(x);
            case "exp2" -> Math.pow(2, x);
            case "exp10" -> Math.pow(10, x);
            case "log" -> Math.log(x);
            case "log2" -> Math.log(x) / Math.log(2);
            case "log10" -> Math.log10(x);
            case "sin" -> Math.sin(x);
            default -> Math.cos(x);
        };
    }

    /** The emulator's own {@code 2^x} and {@code log2} are off by half a unit, and the hardware's by up to one. */
    @ParameterizedTest
    @CsvSource({"exp, 1", "exp2, 1", "exp10, 1", "log, 1.2", "log2, 0.8", "log10, 1.4", "sin, 1.7", "cos, 1.7"})
    void elementaryFunctionsAreAccurateEverywhere(String function, double units) throws IOException {
        float[] inputs = samples();
        float[] results = map("", "%y = call float @llvm." + function + ".f32(float %x)", inputs);
        for (int i = 0; i < SAMPLES; i++) {
            double exact = exact(function, inputs[i]);
            if (Float.compare(results[i], (float) exact) != 0) {
                assertThat(Math.abs(results[i] - exact) / Math.ulp((float) exact))
                        .as("the error of %s(%s) = %s", function, inputs[i], results[i])
                        .isLessThanOrEqualTo(units);
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"log", "sin", "cos"})
    void afnAllowsAnEstimate(String function) throws IOException {
        float[] results = map("", "%y = call afn float @llvm." + function + ".f32(float %x)", new float[] {2});
        assertThat(Math.abs(results[0] - exact(function, 2))).isLessThan(1e-6);
    }

    @Test
    void halvesAndConstantsTakeTheSameWay() throws IOException {
        ByteBuffer out = Compilation.ofText("""
                define amdgpu_kernel void @k(ptr addrspace(1) %out, half %h) {
                  %constant = call float @llvm.sin.f32(float 0x4400000000000000)
                  store float %constant, ptr addrspace(1) %out
                  %cosine = call half @llvm.cos.f16(half %h)
                  %wide = fpext half %cosine to float
                  %second = getelementptr float, ptr addrspace(1) %out, i32 1
                  store float %wide, ptr addrspace(1) %second
                  ret void
                }""").run(0xfbff);
        assertThat(Math.abs(out.getFloat(0) - Math.sin(0x1p65))).isLessThan(0x1p-23);
        assertThat(Math.abs(out.getFloat(4) - Math.cos(-65_504))).isLessThan(0x1p-13);
    }

    @Test
    void divisionAndRootsStillRoundCorrectlyWhenSubnormalsAreFlushed() throws IOException {
        float[] inputs = samples();
        for (int i = SAMPLES / 2; i < SAMPLES; i++) {
            inputs[i] = Math.scalb(Math.abs(inputs[i]) % 1, -93 - i % 16); // their residues are subnormal
        }
        float[] quotients = map(FLUSH, "%y = fdiv float %x, %z", inputs);
        float[] roots = map(FLUSH, "%y = call float @llvm.sqrt.f32(float %x)", inputs);
        for (int i = 0; i + 1 < SAMPLES; i++) {
            assertThat(Float.toHexString(quotients[i]))
                    .as("%s / %s", inputs[i], inputs[i + 1])
                    .isEqualTo(Float.toHexString(flush(flush(inputs[i]) / flush(inputs[i + 1]))));
            assertThat(Float.toHexString(roots[i]))
                    .as("the root of %s", inputs[i])
                    .isEqualTo(Float.toHexString((float) Math.sqrt(flush(inputs[i]))));
        }
    }

    @Test
    void fpmathIsKeptToEverywhere() throws IOException {
        float[] inputs = samples();
        float[] quotients = map("", "%y = fdiv float %x, %z, !fpmath !{float 2.5}", inputs);
        float[] inverses = map("", "%y = fdiv float 1.0, %x, !fpmath !{float 2.5}", inputs);
        float[] roots = map("", "%y = call float @llvm.sqrt.f32(float %x), !fpmath !{float 1.0}", inputs);
        for (int i = 0; i + 1 < SAMPLES; i++) {
            assertWithin(2.5, quotients[i], (double) inputs[i] / inputs[i + 1]);
            assertWithin(2.5, inverses[i], 1.0 / inputs[i]);
            assertWithin(1, roots[i], Math.sqrt(inputs[i]));
        }
    }

    private static void assertWithin(double units, float result, double exact) {
        if (Float.compare(result, (float) exact) != 0) {
            assertThat(Math.abs(result - exact) / Math.ulp((float) exact))
                    .as("the error of %s for %s", result, exact)
                    .isLessThanOrEqualTo(units);
        }
    }

    @Test
    void aSubnormalOperandCountsAsZero() throws IOException {
        Compilation compiled = Compilation.ofDemand("denormal-mode");
        assertThat(compiled.assembly())
                .contains(".amdhsa_float_denorm_mode_32 0", ".amdhsa_float_denorm_mode_16_64 3", ".amdhsa_ieee_mode 0");
        assertThat(compiled.run(1).getInt(0)).isOne();
    }

    /** The first result comes of a subnormal operand, and the second would be subnormal. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            preserve-sign               | false | false
            preserve-sign,ieee          | true  | false
            ieee,preserve-sign          | false | true
            dynamic                     | true  | true
            """)
    void operandsAndResultsOfDoublesHaveTheirOwnModes(String mode, boolean operands, boolean results)
            throws IOException {
        ByteBuffer out = Compilation.ofText("""
                define amdgpu_kernel void @k(ptr addrspace(1) %out, double %tiny, double %small) "denormal-fp-math"="MODE" {
                  %up = fmul double %tiny, 1.0e100
                  %down = fmul double %small, 0.25
                  store double %up, ptr addrspace(1) %out
                  %second = getelementptr double, ptr addrspace(1) %out, i32 1
                  store double %down, ptr addrspace(1) %second
                  ret void
                }""".replace("MODE", mode)).run(1L, 1L << 52);
        assertThat(List.of(out.getDouble(0) != 0, out.getDouble(8) != 0)).containsExactly(operands, results);
    }

    /** Each function doubles the least subnormal number, in lanes that take turns. */
    @ParameterizedTest
    @CsvSource({"ieee, preserve-sign, 2, 0", "preserve-sign, ieee, 0, 2"})
    void anInlinedFunctionKeepsItsMode(String outer, String inner, int outside, int inside) throws IOException {
        ByteBuffer out = Compilation.ofText("""
                define float @any(float %x) "denormal-fp-math"="dynamic" {
                  %y = fadd float %x, %x
                  ret float %y
                }
                define float @own(float %x, i1 %direct) "denormal-fp-math"="INNER" {
                  br i1 %direct, label %here, label %there
                here:
                  %y = fadd float %x, %x
                  ret float %y
                there:
                  %z = call float @any(float %x)
                  ret float %z
                }
                define amdgpu_kernel void @k(ptr addrspace(1) %out, float %x) "denormal-fp-math"="OUTER" {
                  %lane = call i32 @llvm.amdgcn.workitem.id.x()
                  %odd = trunc i32 %lane to i1
                  %before = fadd float %x, %x
                  %within = call float @own(float %x, i1 %odd)
                  %after = call float @any(float %x)
                  %pair = and i32 %lane, 1
                  %to = getelementptr [3 x float], ptr addrspace(1) %out, i32 %pair
                  %a = insertvalue [3 x float] poison, float %before, 0
                  %b = insertvalue [3 x float] %a, float %within, 1
                  %c = insertvalue [3 x float] %b, float %after, 2
                  store [3 x float] %c, ptr addrspace(1) %to
                  ret void
                }""".replace("OUTER", outer).replace("INNER", inner))
                .run(1);
        assertThat(IntStream.range(0, 6).map(i -> out.getInt(4 * i)))
                .containsExactly(outside, inside, outside, outside, inside, outside);
    }

    @Test
    void bfloatDoesNotFollowTheModeOfFloat() throws IOException {
        ByteBuffer out = Compilation.ofText("""
                define amdgpu_kernel void @k(ptr addrspace(1) %out, i16 %bits) FLUSH {
                  %x = bitcast i16 %bits to bfloat
                  %y = fadd bfloat %x, %x
                  store bfloat %y, ptr addrspace(1) %out
                  ret void
                }""".replace("FLUSH", FLUSH)).run(1);
        assertThat(out.getShort(0)).isEqualTo((short) 2);
    }

    @ParameterizedTest
    @ValueSource(strings = {"true", "false"})
    void signalingNansAreTreatedAlikeInBothModes(String ieee) throws IOException {
        Compilation compiled = Compilation.ofText("""
                define amdgpu_kernel void @k(ptr addrspace(1) %out, float %nan) "amdgpu-ieee"="MODE" "amdgpu-dx10-clamp"="MODE" {
                  %quiet = call float @llvm.canonicalize.f32(float %nan)
                  %least = call float @llvm.minimumnum.f32(float %nan, float 3.0)
                  store float %quiet, ptr addrspace(1) %out
                  %second = getelementptr float, ptr addrspace(1) %out, i32 1
                  store float %least, ptr addrspace(1) %second
                  ret void
                }""".replace("MODE", ieee));
        ByteBuffer out = compiled.run(0x7f800001);
        assertThat(out.getInt(0) & 0x7fc00000).isEqualTo(0x7fc00000);
        assertThat(out.getFloat(4)).isEqualTo(3);
        assertThat(compiled.assembly()).contains(".amdhsa_dx10_clamp " + (ieee.equals("true") ? 1 : 0));
    }
}
