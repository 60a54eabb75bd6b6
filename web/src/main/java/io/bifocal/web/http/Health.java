package io.bifocal.web.http;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import javax.sql.DataSource;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

/** Probes for a supervisor. Readiness rests on the database alone: results stay readable without Temporal or MLflow. */
@RestController
class Health {
    private static final int PATIENCE_SECONDS = 2;

    private final DataSource database;

    Health(DataSource database) {
        this.database = database;
    }

    @GetMapping("/health/liveness")
    ResponseEntity<Map<String, String>> liveness() {
        return answer(true);
    }

    @GetMapping("/health/readiness")
    ResponseEntity<Map<String, String>> readiness() {
        try (Connection connection = database.getConnection()) {
            return answer(connection.isValid(PATIENCE_SECONDS));
        } catch (SQLException _) {
            return answer(false);
        }
    }

    private static ResponseEntity<Map<String, String>> answer(boolean up) {
        return ResponseEntity.status(up ? 200 : 503).body(Map.of("status", up ? "up" : "down"));
    }
}
