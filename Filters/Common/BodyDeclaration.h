#pragma once

#include "Filters/Common/Declaration.h"
#include "Filters/Common/Orientation.h"

// What a body's declaration needs besides readBody().
namespace pm {

/// As defaultsFor().
Declaration defaultsForBody(const Declaration& declaration);

/// Makes these facets the region of the copies.
void setRegion(Insertion& insertion, std::vector<Facet> facets);

/// Of the places where the centres of copies may be.
Box boundsOfRegion(const Insertion& insertion);

/// From the user's axes to the model's.
void turnToModel(Insertion& insertion, const Orientation& orientation);

}  // namespace pm
