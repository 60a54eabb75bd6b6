package io.bifocal.models.leafmamba;

import io.bifocal.models.Published;
import java.util.List;
import java.util.Map;

/** The paper's results. F and E are left out: it does not say whether they are adaptive, mean or maximum. */
final class LeafMambaPaper {
    static final List<Published> RESULTS = List.of(
            result("NJUD", 500, 1, .940, .025),
            result("NLPR", 300, 1, .945, .016),
            result("SIP", 929, 1, .920, .032),
            result("STERE", 1000, 1, .933, .026),
            result("SSD", 80, 1, .918, .033),
            result("LFSD", 100, 1, .907, .045),
            result("DUT-RGBD", 400, 1, .952, .019),
            result("VT821", 821, 5, .926, .020),
            result("VT1000", 1000, 5, .945, .015),
            result("VT5000", 2500, 5, .919, .021));

    private LeafMambaPaper() {}

    private static Published result(String dataset, int images, int table, double s, double mae) {
        return new Published(dataset, images, "LEAF-Mamba, Table " + table, Map.of("s", s, "mae", mae));
    }
}
