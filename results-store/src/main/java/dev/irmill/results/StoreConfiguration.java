package dev.irmill.results;

import dev.irmill.pipeline.service.ServiceConfiguration;
import org.springframework.boot.SpringBootConfiguration;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.tomcat.TomcatConnectorCustomizer;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.ComponentScan;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;

/** Everything that the store consists of. */
@Configuration(proxyBeanMethods = false)
@ComponentScan(excludeFilters = @ComponentScan.Filter(SpringBootConfiguration.class))
@Import(ServiceConfiguration.class)
@EnableConfigurationProperties(StoreProperties.class)
public class StoreConfiguration {
    private static final String SOCKET_BUFFER_BYTES = Integer.toString(64 << 10);

    @Bean
    TomcatConnectorCustomizer rawBodies() {
        return connector -> {
            // curl calls any body a form, and Tomcat would then consume it in search of parameters.
            connector.setParseBodyMethods("");
            connector.setProperty("socket.appReadBufSize", SOCKET_BUFFER_BYTES);
            connector.setProperty("socket.appWriteBufSize", SOCKET_BUFFER_BYTES);
        };
    }
}
