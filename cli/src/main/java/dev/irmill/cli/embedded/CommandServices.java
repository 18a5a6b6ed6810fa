package dev.irmill.cli.embedded;

import dev.irmill.pipeline.service.Service;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.composite.CompositeMeterRegistry;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.aot.AotDetector;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.SpringBootConfiguration;
import org.springframework.boot.autoconfigure.AutoConfigurationImportSelector;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.kafka.autoconfigure.KafkaConfigBuilder;
import org.springframework.boot.kafka.autoconfigure.KafkaProperties;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.context.annotation.Lazy;
import org.springframework.core.SpringProperties;
import org.springframework.core.annotation.AnnotationAttributes;
import org.springframework.core.env.MapPropertySource;
import org.springframework.core.type.AnnotationMetadata;
import org.springframework.kafka.core.KafkaAdmin;
import org.springframework.validation.Validator;
import org.springframework.web.servlet.config.annotation.WebMvcConfigurer;

/**
 * The services as one command hosts them. Nobody monitors a command, so they have no health, metrics or OpenAPI document; and it asks one
 * thing, so each bean is made when it is first used.
 *
 * <p>The build turns this configuration into code with Spring's ahead-of-time processing, which decides every condition
 * then. {@code irmill serve} runs {@link MonitoredServices}, which a user's settings may shape in every way.
 */
@SpringBootConfiguration(proxyBeanMethods = false)
@Import({AllServices.class, HeldBackBus.class, CommandServices.Unmonitored.class})
@EnableConfigurationProperties(KafkaProperties.class)
public class CommandServices {
    /** Spring Boot's auto-configurations, less those for monitoring, and those that have a stand-in here. */
    static final class Unmonitored extends AutoConfigurationImportSelector {
        private static final List<String> LEFT_OUT =
                List.of(".actuate.", ".health.", ".micrometer.", ".metrics.", ".validation.", ".flyway.", ".kafka.");

        @Override
        protected AnnotationAttributes getAttributes(AnnotationMetadata metadata) {
            AnnotationAttributes attributes = new AnnotationAttributes();
            attributes.put("exclude", new String[0]);
            attributes.put("excludeName", new String[0]);
            return attributes;
        }

        @Override
        protected List<String> getCandidateConfigurations(
                AnnotationMetadata metadata, @Nullable AnnotationAttributes attributes) {
            return super.getCandidateConfigurations(metadata, attributes).stream()
                    .filter(name -> LEFT_OUT.stream().noneMatch(name::contains))
                    .toList();
        }
    }

    /** With no registry in it, it records nothing. */
    @Bean
    MeterRegistry meters() {
        return new CompositeMeterRegistry();
    }

    /** Spring Boot's own comes with a search of every bean for listeners. */
    @Bean
    @Lazy
    KafkaAdmin kafkaAdmin(KafkaProperties properties) {
        return new KafkaAdmin(KafkaConfigBuilder.of(properties).admin().build());
    }

    /** Nothing is validated by annotation, but Spring MVC would set up the validator that comes with springdoc. */
    @Bean
    WebMvcConfigurer noValidation() {
        return new WebMvcConfigurer() {
            @Override
            public Validator getValidator() {
                return Validator.forType(Void.class, (target, errors) -> {});
            }
        };
    }

    /** For the build, which stops it before any bean is made. */
    public static void main(String[] arguments) {
        application().run(arguments);
    }

    static SpringApplication application() {
        SpringApplication application = Service.of(CommandServices.class, "irmill", 0);
        application.setMainApplicationClass(CommandServices.class);
        application.addInitializers(context -> context.getEnvironment()
                .getPropertySources()
                .addFirst(new MapPropertySource("command", Map.of("springdoc.api-docs.enabled", false))));
        return application;
    }

    /** Starts an {@link #application} from the generated code. */
    static synchronized ConfigurableApplicationContext run(SpringApplication application, String[] arguments) {
        application.setLazyInitialization(true);
        // Spring has this switch only for the whole JVM.
        SpringProperties.setFlag(AotDetector.AOT_ENABLED);
        try {
            return application.run(arguments);
        } finally {
            SpringProperties.setProperty(AotDetector.AOT_ENABLED, null);
        }
    }
}
