#include "Filters/Results/vtkResultFilter.h"

#include "Filters/Results/Result.h"

pm::ResultOptions vtkResultFilter::Options() const {
  return {this->DisplacementArray, static_cast<pm::Positions>(this->Positions), this->LengthScale};
}
