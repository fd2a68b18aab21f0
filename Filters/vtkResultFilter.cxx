#include "vtkResultFilter.h"

#include "Filters/Result.h"

pm::ResultOptions vtkResultFilter::Options() const {
  return {this->DisplacementArray, static_cast<pm::Positions>(this->Positions), this->LengthScale};
}
