#include "StopButton.h"

#include <vtkNew.h>
#include <vtkSMParaViewPipelineController.h>
#include <vtkSMPropertyHelper.h>
#include <vtkSMProxy.h>
#include <vtkSMProxyManager.h>

#include <QApplication>
#include <QKeyEvent>
#include <QMouseEvent>
#include <QTimer>
#include <QToolButton>
#include <optional>

#include "vtkParticleSolver.h"

// ParaView takes no input while a filter runs, and keeps its abort button for saving animations.
namespace pm {
namespace {

constexpr double secondsBeforeOffering = 0.3;

QToolButton* abortButton() {
  for (QWidget* widget : QApplication::allWidgets()) {
    if (widget->inherits("pqProgressWidget")) {
      return widget->findChild<QToolButton*>();
    }
  }
  return nullptr;
}

// Lets through only what cannot reach the pipeline, which is in the middle of an update.
class Listener : public QObject {
 public:
  explicit Listener(QToolButton* button) : button_(button) { qApp->installEventFilter(this); }

  bool wasPressed() const { return wasPressed_; }

  bool eventFilter(QObject* /*target*/, QEvent* event) override {
    if (auto* key = dynamic_cast<QKeyEvent*>(event)) {
      wasPressed_ = wasPressed_ || key->key() == Qt::Key_Escape;
    } else if (event->type() == QEvent::MouseButtonPress) {
      const QPoint place = static_cast<QMouseEvent*>(event)->globalPos();
      wasPressed_ = wasPressed_ || button_->rect().contains(button_->mapFromGlobal(place));
    } else if (event->type() == QEvent::Close) {
      wasPressed_ = true;
      event->ignore();
      return true;
    }
    return dynamic_cast<QInputEvent*>(event) != nullptr || event->type() == QEvent::Timer ||
           event->type() == QEvent::Shortcut || event->type() == QEvent::SockAct;
  }

 private:
  QToolButton* button_;
  bool wasPressed_ = false;
};

vtkSMProxy* animationScene() {
  vtkSMSession* session = vtkSMProxyManager::GetProxyManager()->GetActiveSession();
  return vtkNew<vtkSMParaViewPipelineController>()->FindAnimationScene(session);
}

// Both last until the window is idle again: each port on show asks for the frame in turn.
bool isOffered = false;
bool hasStopped = false;
std::optional<double> timeOnShow;

// The scene ignores a new time until it has finished the step of Play that was stopped.
void goBackToTimeOnShow(int tries) {
  vtkSMProxy* scene = animationScene();
  if (!timeOnShow || scene == nullptr) {
    return;
  }
  const double time = *timeOnShow;
  vtkSMPropertyHelper(scene, "AnimationTime").Set(time);
  scene->UpdateProperty("AnimationTime", 1);
  vtkSMProxy* keeper = vtkSMPropertyHelper(scene, "TimeKeeper").GetAsProxy();
  if (vtkSMPropertyHelper(keeper, "Time").GetAsDouble() == time || tries == 0) {
    timeOnShow.reset();
  } else {
    QTimer::singleShot(10, qApp, [tries] { goBackToTimeOnShow(tries - 1); });
  }
}

void noteTimeOnShow(double time) {
  if (hasStopped) {
    timeOnShow = std::min(time, timeOnShow.value_or(time));
  }
}

bool userStops(double seconds) {
  if (hasStopped || (seconds < secondsBeforeOffering && !isOffered) ||
      qobject_cast<QApplication*>(QCoreApplication::instance()) == nullptr) {
    return hasStopped;
  }
  QToolButton* button = abortButton();
  if (button == nullptr) {
    return false;
  }
  button->setEnabled(true);
  if (!std::exchange(isOffered, true)) {
    QTimer::singleShot(1, button, [button] {
      isOffered = hasStopped = false;
      button->setEnabled(false);
      goBackToTimeOnShow(100);
    });
  }
  Listener listener(button);  // NOLINT(misc-const-correctness): events change it.
  QCoreApplication::processEvents();
  hasStopped = listener.wasPressed();
  if (vtkSMProxy* scene = hasStopped ? animationScene() : nullptr) {
    scene->InvokeCommand("Stop");
  }
  return hasStopped;
}

}  // namespace

void installStopButton() { vtkParticleSolver::SetOnlooker({userStops, noteTimeOnShow}); }

}  // namespace pm
