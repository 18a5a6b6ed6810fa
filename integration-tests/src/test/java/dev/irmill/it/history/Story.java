package dev.irmill.it.history;

import dev.irmill.it.support.Api;
import dev.irmill.it.support.Programs;
import java.util.Map;
import java.util.TreeMap;

/** Two batches with something of everything between them: a pass left out, a failure, a fix and hostile names. */
record Story(String label, long base, long head) {
    static final String HOSTILE_MODULE = "<img src=x onerror=alert(1)>.ll";
    static final String HOSTILE_FUNCTION = "=1+1";

    static final String LOADS = """
            define i32 @callee(ptr %p) {
              %one = load i32, ptr %p
              %two = load i32, ptr %p
              %sum = mul i32 %one, %two
              ret i32 %sum
            }

            define i32 @caller(ptr %p) {
              %result = call i32 @callee(ptr %p)
              ret i32 %result
            }

            define i32 @bystander(i32 %x) {
              %sum = add nuw i32 %x, 3
              ret i32 %sum
            }
            """;

    /** Names of every odd sort. The first unnamed function is inlined away. */
    static final String ODD_NAMES = """
            @0 = global i32 1

            define internal i32 @1(i32 %x) {
              ret i32 %x
            }

            define internal i32 @2(i32 %x) noinline {
              %twice = xor i32 %x, 201
              ret i32 %twice
            }

            define private i32 @hidden(i32 %x) noinline {
              %twice = xor i32 %x, 202
              ret i32 %twice
            }

            define i32 @"\\01raw"(i32 %x) {
              %twice = xor i32 %x, 203
              ret i32 %twice
            }

            define i32 @_ZN3geo5Shape4areaEi(i32 %x) {
              %one = call i32 @1(i32 %x)
              %two = call i32 @2(i32 %one)
              %three = call i32 @hidden(i32 %two)
              ret i32 %three
            }

            define i32 @_RNvC3app6helper(i32 %x) {
              %area = call i32 @_ZN3geo5Shape4areaEi(i32 %x)
              ret i32 %area
            }
            """;

    static Story tell(Api api) {
        String label = "story" + Programs.newSeed();
        String hostile = LOADS.replace("@callee", "@\"=1+1\"").replace("@caller", "@\"<script>alert(2)</script>\"");
        Map<String, byte[]> modules = new TreeMap<>();
        modules.put("dir/loads.ll", Programs.bytes(LOADS));
        modules.put(HOSTILE_MODULE, Programs.bytes(hostile));
        modules.put("breaks.ll", Programs.bytes("define void @f() {\n  ret void\n}\n"));
        modules.put("fixed.ll", Programs.bytes("define i32 @f() {\n  ret i32 %first\n}\n; longer than the other"));
        modules.put("still.ll", Programs.bytes("define i32 @g() {\n  ret i32 %other\n}\n"));
        long base = api.compile("passes=inline,gvn&label=" + label, modules).id();

        modules.put("fixed.ll", modules.put("breaks.ll", Programs.bytes("<b>not IR</b>")));
        long head =
                api.compile("passes=inline&label=" + label + "-head", modules).id();
        return new Story(label, base, head);
    }
}
