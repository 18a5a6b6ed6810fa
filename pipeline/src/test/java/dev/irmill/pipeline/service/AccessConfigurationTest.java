package dev.irmill.pipeline.service;

import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.InetAddress;
import org.junit.jupiter.api.Test;

class AccessConfigurationTest {
    @Test
    void anyAddressButLoopbackNeedsAToken() throws IOException {
        InetAddress everywhere = InetAddress.getByAddress(new byte[4]);

        assertThatThrownBy(() -> AccessConfiguration.requireTokenOffLoopback(everywhere, ""))
                .hasMessageContaining("IRMILL_TOKEN");
        assertThatCode(() -> AccessConfiguration.requireTokenOffLoopback(everywhere, "secret"))
                .doesNotThrowAnyException();
    }
}
