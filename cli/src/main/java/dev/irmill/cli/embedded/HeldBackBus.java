package dev.irmill.cli.embedded;

import dev.irmill.pipeline.service.BusMember;
import java.util.LinkedHashMap;
import java.util.Map;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.autoconfigure.context.LifecycleProperties;
import org.springframework.context.Lifecycle;
import org.springframework.context.support.AbstractApplicationContext;
import org.springframework.context.support.DefaultLifecycleProcessor;
import org.springframework.stereotype.Component;

/** Keeps Spring from making or starting the {@link BusMember}s. Those that were started later, it stops as usual. */
@Component(AbstractApplicationContext.LIFECYCLE_PROCESSOR_BEAN_NAME)
final class HeldBackBus extends DefaultLifecycleProcessor {
    private final ConfigurableListableBeanFactory factory;

    HeldBackBus(ConfigurableListableBeanFactory factory, LifecycleProperties properties) {
        this.factory = factory;
        setTimeoutPerShutdownPhase(properties.getTimeoutPerShutdownPhase().toMillis());
    }

    @Override
    protected Map<String, Lifecycle> getLifecycleBeans() {
        Map<String, Lifecycle> beans = new LinkedHashMap<>();
        for (String name : factory.getBeanNamesForType(Lifecycle.class, false, false)) {
            boolean isHeldBack = factory.isTypeMatch(name, BusMember.class)
                    && !(factory.getSingleton(name) instanceof BusMember member && member.isRunning());
            if (!isHeldBack && !factory.isTypeMatch(name, HeldBackBus.class)) {
                beans.put(name, factory.getBean(name, Lifecycle.class));
            }
        }
        return beans;
    }
}
