package dev.irmill.cli.embedded;

import dev.irmill.backend.amdgpu.AmdgpuConfiguration;
import dev.irmill.backend.x86.X86Configuration;
import dev.irmill.frontend.FrontendConfiguration;
import dev.irmill.midend.MidendConfiguration;
import dev.irmill.results.StoreConfiguration;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;

/** The five services as one application. They still talk only through the broker and the database. */
@Configuration(proxyBeanMethods = false)
@Import({
    StoreConfiguration.class,
    FrontendConfiguration.class,
    MidendConfiguration.class,
    X86Configuration.class,
    AmdgpuConfiguration.class
})
class AllServices {}
