#include "StopButton.h"

#include <vtkNew.h>
#include <vtkSMParaViewPipelineController.h>
#include <vtkSMProxy.h>
#include <vtkSMProxyManager.h>

#include <QApplication>
#include <QKeyEvent>
#include <QMouseEvent>
#include <QTimer>
#include <QToolButton>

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

void stopPlaying() {
  vtkSMSession* session = vtkSMProxyManager::GetProxyManager()->GetActiveSession();
  if (vtkSMProxy* scene = vtkNew<vtkSMParaViewPipelineController>()->FindAnimationScene(session)) {
    scene->InvokeCommand("Stop");
  }
}

bool userStops(double seconds) {
  // Both last until the window is idle again: each port on show asks for the frame in turn.
  static bool isOffered = false;
  static bool hasStopped = false;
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
    });
  }
  Listener listener(button);  // NOLINT(misc-const-correctness): events change it.
  QCoreApplication::processEvents();
  hasStopped = listener.wasPressed();
  if (hasStopped) {
    stopPlaying();
  }
  return hasStopped;
}

}  // namespace

void installStopButton() { vtkParticleSolver::SetInterrupter(userStops); }

}  // namespace pm
