#include "gtest/gtest.h"
#include "nlohmann/json.hpp"
#include "tests/support/process.h"

namespace marchkit::test {

TEST(Release, RecordsWhatItsAuditTookOnTrust) {
  const auto audit = nlohmann::json::parse(ReadFile(Path("manifest")))["builds"][0]["audit"];
  EXPECT_EQ(audit.at("provided"), nlohmann::json::array({"libhost.so"}));
  EXPECT_EQ(audit.at("trust_unchecked"), true);
  EXPECT_TRUE(audit.at("needed_features").is_array());
}

}  // namespace marchkit::test
