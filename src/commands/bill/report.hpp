#pragma once

#include "commands/bill/bill.hpp"
#include "render/document.hpp"

namespace ddbcap {

doc::Document bill_document(const BillSummary& summary);
std::string to_json(const BillSummary& summary);
std::string to_csv(const BillSummary& summary);

}  // namespace ddbcap
