package dev.irmill.pipeline.service;

import jakarta.servlet.Filter;
import java.net.InetAddress;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.tomcat.ConfigurableTomcatWebServerFactory;
import org.springframework.boot.web.server.WebServerFactoryCustomizer;
import org.springframework.boot.web.servlet.FilterRegistrationBean;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.Ordered;

/** Who may use a service over HTTP: with a token, whoever has it; without one, programs of the user who runs it. */
@Configuration(proxyBeanMethods = false)
public class AccessConfiguration {
    @Bean
    FilterRegistrationBean<Filter> originGuard(
            @Value("${server.address:0.0.0.0}") InetAddress address, @Value("${irmill.token:}") String token) {
        requireTokenOffLoopback(address, token);
        return register(new OriginGuard(token.isEmpty()), Ordered.HIGHEST_PRECEDENCE + 1, true);
    }

    @Bean
    FilterRegistrationBean<Filter> tokenGuard(@Value("${irmill.token:}") String token) {
        Filter guard = token.isEmpty()
                ? (request, response, chain) -> chain.doFilter(request, response)
                : TokenGuard.of(token);
        return register(guard, Ordered.HIGHEST_PRECEDENCE + 2, !token.isEmpty());
    }

    @Bean
    WebServerFactoryCustomizer<ConfigurableTomcatWebServerFactory> ownerValve(@Value("${irmill.token:}") String token) {
        if (token.isEmpty() && !SocketOwners.areKnown()) {
            throw new IllegalArgumentException("only Linux tells which user connects: set IRMILL_TOKEN");
        }
        return factory -> {
            if (token.isEmpty()) {
                factory.addEngineValves(new OwnerValve());
            }
        };
    }

    /** Refuses, with an {@link IllegalArgumentException} for the user, to be open to a network. */
    public static void requireTokenOffLoopback(InetAddress address, String token) {
        if (token.isEmpty() && !address.isLoopbackAddress()) {
            throw new IllegalArgumentException("listening on " + address.getHostAddress()
                    + " needs a token: set IRMILL_TOKEN, or listen on 127.0.0.1");
        }
    }

    private static FilterRegistrationBean<Filter> register(Filter filter, int order, boolean enabled) {
        FilterRegistrationBean<Filter> registration = new FilterRegistrationBean<>(filter);
        registration.setOrder(order);
        registration.setEnabled(enabled);
        return registration;
    }
}
