package io.bifocal.web.access;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import org.junit.jupiter.api.Test;
import org.springframework.core.env.MapPropertySource;
import org.springframework.core.env.StandardEnvironment;

class SecretsTest {
    @Test
    void theProgramDoesNotStartWithAMissingOrShortSecret() {
        assertThatThrownBy(() -> secrets("", "long enough to do")).hasMessageContaining("BIFOCAL_API_TOKEN");
        assertThatThrownBy(() -> secrets("long enough to do", "hunter2"))
                .hasMessageContaining("BIFOCAL_ADMIN_PASSWORD")
                .hasMessageNotContaining("hunter2");
    }

    private static Secrets secrets(String token, String password) {
        var environment = new StandardEnvironment();
        environment
                .getPropertySources()
                .addFirst(new MapPropertySource(
                        "test", Map.of("BIFOCAL_API_TOKEN", token, "BIFOCAL_ADMIN_PASSWORD", password)));
        return new Secrets(environment);
    }
}
