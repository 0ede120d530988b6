export {
  type ClickThrough,
  createNotifications,
  type Notice,
  type Notifications,
  type NotificationsOptions,
  type NotificationsSnapshot,
  type SentNotice,
} from '../features/notifications/notifications.ts';
export {
  mountNotifications,
  type NotificationStrings,
  type NotificationViewOptions,
} from '../features/notifications/view.ts';
