#pragma once

#include "Core/Math/Tensor.h"

namespace pm {

/// A BoxTree as plain data is a list of these, each followed by those below it.
struct BoxNode {
  Vec<double, 3> low;
  Vec<double, 3> high;
  int item;  ///< −1 for one that has others below it.
  int size;  ///< Itself and all below it.
};

/// Calls visit(item) for those whose bounds meet a box, in no special order.
template <class Visit>
PM_PORTABLE void forEachOverlapping(const BoxNode* node, const BoxNode* end,
                                    const Vec<double, 3>& centre, const Vec<double, 3>& half,
                                    const Visit& visit) {
  while (node < end) {
    bool meets = true;
    for (int a = 0; a < 3; ++a) {
      meets = meets && node->low[a] <= centre[a] + half[a] && centre[a] - half[a] <= node->high[a];
    }
    if (meets && node->item >= 0) {
      visit(node->item);
    }
    node += meets ? 1 : node->size;
  }
}

}  // namespace pm
